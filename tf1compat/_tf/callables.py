"""Session callables: a fixed set of feeds and fetches, run with no Python in between."""

import weakref
from typing import Any, List, Optional, Sequence, Tuple

from tf1compat._tf.private import require

_c = require("The cached Session.run", "tensorflow.python.client.session:tf_session")
_run = require("The cached Session.run", "tensorflow.python.client.session:tf_session.TF_SessionRunCallable")
_make = require("The cached Session.run", "tensorflow.python.client.session:tf_session.TF_SessionMakeCallable")
_release = require("The cached Session.run", "tensorflow.python.client.session:tf_session.TF_SessionReleaseCallable")
_with_op_in_errors = require("The cached Session.run", "tensorflow.python.client.session:BaseSession._do_call")
_Options = require("The cached Session.run", "tensorflow.core.protobuf.config_pb2:CallableOptions")

#: Sends the ops that were added to the graph since the last run to the runtime.
extend_graph = require("The cached Session.run", "tensorflow.python.client.session:BaseSession._extend_graph")
#: Splits feeds whose key is a nest of tensors, such as an LSTM's state.
flatten_feeds = require("The cached Session.run", "tensorflow.python.util.nest:flatten_dict_items")


class SessionCallable:
    """TensorFlow's own class for this keeps its session alive, and old code relies on dropped sessions closing."""

    def __init__(
        self,
        session: Any,
        feeds: Sequence[str],
        fetches: Sequence[str],
        targets: Sequence[str],
        on_callers_thread: bool = False,
    ) -> None:
        self._handle = None
        self._session = weakref.ref(session)
        options = _Options(feed=feeds, fetch=fetches, target=targets)
        if on_callers_thread:
            options.run_options.inter_op_thread_pool = -1
        buffer = _c.TF_NewBufferFromString(options.SerializeToString())
        try:
            self._handle = _make(session._session, buffer)
        finally:
            _c.TF_DeleteBuffer(buffer)

    def run(self, session: Any, values: Sequence[Any], run_metadata: Optional[Any]) -> List[Any]:
        """The fetched values. They may share memory with a variable."""
        if run_metadata is None:
            return _with_op_in_errors(session, _run, session._session, self._handle, values, None)
        buffer = _c.TF_NewBuffer()
        try:
            results = _with_op_in_errors(session, _run, session._session, self._handle, values, buffer)
            run_metadata.ParseFromString(_c.TF_GetBuffer(buffer))
        finally:
            _c.TF_DeleteBuffer(buffer)
        return results

    def __del__(self) -> None:
        session = self._session()
        if self._handle is not None and session is not None and not session._closed:
            _release(session._session, self._handle)


def is_open(session: Any) -> bool:
    return not session._closed


def inter_op_threads(session: Any) -> int:
    """What the session was configured with; 0 if the script left it to TensorFlow."""
    return session._config.inter_op_parallelism_threads if session._config is not None else 0


def graph_stamp(graph: Any) -> Tuple[int, int, int]:
    """Changes whenever a run that was valid may have stopped being so."""
    return graph.version, len(graph._unfeedable_tensors), len(graph._unfetchable_ops)


def function_definitions(graph: Any, skip: int = 0) -> List[Any]:
    """The FunctionDefs of the graph, but for the first `skip`."""
    functions = list(graph._functions.values())[skip:]
    return [getattr(function, "cached_definition", None) or function.definition for function in functions]
