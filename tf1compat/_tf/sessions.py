"""The private side of `tf.Session`: its configuration, its lock and its callables."""

import functools
import weakref
from typing import Any, List, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import v1
from tf1compat._tf.private import require
from tf1compat.aliases import Graph, Message, Session

# `session.handlers` and `session.arguments` also run in old interpreters, so they load these themselves.
require("Watching Session.run", ".client.session:BaseSession._make_callable_from_options")
require("Watching Session.run", ".client.session:_REGISTERED_EXPANSIONS")

default_session = require(
    "eval() in a gradient function", ".framework.stack:default_session", ".framework.ops:default_session"
)
run_lock = require("eval() in a gradient function", ".framework.ops:Graph._session_run_lock")
ResourceVariable = require("eval() in a gradient function", ".ops.resource_variable_ops:BaseResourceVariable")

_Callable: Any = require("The cached Session.run", ".client.session:BaseSession._Callable")
_run = require("The cached Session.run", ".client.session:tf_session.TF_SessionRunCallable")
_with_op_in_errors = require("The cached Session.run", ".client.session:BaseSession._do_call")
CallableOptions = require("The cached Session.run", "tensorflow.core.protobuf.config_pb2:CallableOptions")
#: Sends the ops that were added to the graph since the last run to the runtime.
extend_graph = require("The cached Session.run", ".client.session:BaseSession._extend_graph")


class SessionCallable(_Callable):
    """A fixed set of feeds and fetches. It does not keep its session alive: old code relies on dropped ones closing."""

    def __init__(self, session: Session, options: Message) -> None:
        self.is_on_calling_thread = options.run_options.inter_op_thread_pool == -1
        super().__init__(weakref.proxy(session), options)

    def run(self, session: Session, values: Sequence[np.ndarray], run_metadata: Optional[Message]) -> List[np.ndarray]:
        """Return the fetched values. They may share memory with a variable."""
        if run_metadata is None:
            return _with_op_in_errors(session, _run, session._session, self._handle, values, None)
        return _with_op_in_errors(session, functools.partial(self.__call__, *values, run_metadata=run_metadata))

    def __del__(self) -> None:
        try:  # noqa: SIM105 (contextlib may be gone when Python exits)
            super().__del__()
        except ReferenceError:
            pass


def is_open(session: Session) -> bool:
    return not session._closed


def config_of(session: Session) -> Message:
    """Return the ConfigProto that the session was given, or an empty one."""
    return session._config or v1.ConfigProto()


def graph_stamp(graph: Graph) -> Tuple[int, int, int]:
    """Return a value that changes whenever a run that was valid may have stopped being so."""
    return graph.version, len(graph._unfeedable_tensors), len(graph._unfetchable_ops)


def function_definitions(graph: Graph, skip: int = 0) -> List[Message]:
    """Return the FunctionDefs of the graph, except the first `skip`."""
    functions = list(graph._functions.values())[skip:]
    return [getattr(function, "cached_definition", None) or function.definition for function in functions]
