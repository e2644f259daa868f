"""Taking over `.eval()` and `Session.run` in one thread, and running graph code on known values."""

import contextlib
import functools
import threading
from typing import Any, Callable, Iterator, Mapping, Optional

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.sessions import BaseSession
from tf1compat._tf.tapes import EagerTensor

_execute = require("eval() in a gradient function", "tensorflow.python.eager.execute")
_default_session = require(
    "eval() in a gradient function",
    "tensorflow.python.framework.stack:default_session",
    "tensorflow.python.framework.ops:default_session",
)
_ResourceVariable = require(
    "eval() in a gradient function", "tensorflow.python.ops.resource_variable_ops:BaseResourceVariable"
)
_python_functions = require("py_func", "tensorflow.python.ops.script_ops:_py_funcs")
_lock = require("eval() in a gradient function", "tensorflow.python.framework.ops:Graph._session_run_lock")

#: Takes the session (None if there is none), the fetches and the feeds.
Answer = Callable[[Any, Any, Any], Any]


class _Thread(threading.local):
    answer: Optional[Answer] = None
    answered = False
    unlocked = False
    value_of: Optional[Callable[[Any], Any]] = None


_thread = _Thread()


class _NoSession:
    """What `tf.get_default_session()` gives a gradient function where there is no session."""

    graph = None

    def run(self, fetches: Any, feed_dict: Any = None) -> Any:
        return _ask(None, fetches, feed_dict)


def call_answering(answer: Answer, function: Callable, *args: Any) -> Any:
    """Call `function`, with `answer` giving the result of each `.eval()` and `Session.run` in it."""
    _attach_to_sessions()
    previous, _thread.answer, _thread.answered = _thread.answer, answer, False
    try:
        with _default_session(v1.get_default_session() or _NoSession()):
            return function(*args)
    finally:
        _thread.answer = previous


def has_answered() -> bool:
    """Whether the function that `call_answering` called last has asked for a value."""
    return _thread.answered


def _ask(session: Any, fetches: Any, feed_dict: Any) -> Any:
    assert _thread.answer is not None
    _thread.answered = True
    return _thread.answer(session, fetches, feed_dict)


def run_now(session: Any, fetches: Any, feed_dict: Optional[Mapping]) -> Any:
    """Really run `fetches`, without waiting for the graph's lock, which `tf.gradients` holds in this thread."""
    previous = _thread.answer, _thread.unlocked
    _thread.answer, _thread.unlocked = None, True
    try:
        return session.run(fetches, feed_dict)
    finally:
        _thread.answer, _thread.unlocked = previous


@contextlib.contextmanager
def substituting(value_of: Callable[[Any], Any]) -> Iterator[None]:
    """Let eager ops take a graph's tensors, each as `value_of(tensor)`. For a handle that is its variable's value."""
    _attach_to_ops()
    previous, _thread.value_of = _thread.value_of, value_of
    try:
        yield
    finally:
        _thread.value_of = previous


def run_py_func(function: Callable, inputs: Any, types: Any, stateful: bool) -> Any:
    """Run the very op that `py_func` adds to a graph, eagerly."""
    # The table holds functions weakly, so this call's entry goes when `call` does.
    call = functools.partial(function)
    op = tf.raw_ops.PyFunc if stateful else tf.raw_ops.PyFuncStateless
    return op(input=inputs, token=_python_functions.insert(call), Tout=types)


def is_stateful(op: Any) -> bool:
    return op._is_stateful


@functools.lru_cache(maxsize=None)
def _attach_to_sessions() -> None:
    def run(self: Any, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        if _thread.answer is None:
            return BaseSession.run(self, fetches, feed_dict, options, run_metadata)
        return _ask(self, fetches, feed_dict)

    # Set on the subclasses, so that whatever else replaces `BaseSession.run` cannot undo it.
    v1.Session.run = v1.InteractiveSession.run = functools.wraps(BaseSession.run)(run)
    tf.Graph._session_run_lock = lambda graph: contextlib.nullcontext() if _thread.unlocked else _lock(graph)
    for owner in (tf.Tensor, EagerTensor.__base__):
        owner.eval = _answered(owner.eval, "feed_dict", "session")
    _ResourceVariable.eval = _answered(_ResourceVariable.eval, "session")


def _answered(original: Callable, *parameters: str) -> Callable:
    @functools.wraps(original)
    def evaluate(self: Any, *args: Any, **kwargs: Any) -> Any:
        if _thread.answer is None:
            return original(self, *args, **kwargs)
        given = dict(zip(parameters, args), **kwargs)
        return (given.get("session") or v1.get_default_session()).run(self, given.get("feed_dict"))

    return evaluate


@functools.lru_cache(maxsize=None)
def _attach_to_ops() -> None:
    original = _execute.execute

    def execute(op_name: bytes, num_outputs: int, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        value_of = _thread.value_of
        if value_of is not None:
            inputs = [it if isinstance(it, EagerTensor) else value_of(it) for it in inputs]
            if op_name == b"ReadVariableOp" and inputs[0].dtype != tf.resource:
                return inputs
        return original(op_name, num_outputs, inputs, *args, **kwargs)

    _execute.execute = execute
