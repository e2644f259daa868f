"""Taking over `.eval()` and `Session.run` in the thread that is calling a gradient function."""

import contextlib
import functools
import threading
from typing import Any, Callable, ContextManager, Optional

from tf1compat import patching
from tf1compat._tf import sessions, tf, v1
from tf1compat._tf.tapes import EagerTensor
from tf1compat.aliases import FeedDict, Function, Graph, Nested, Session
from tf1compat.session import handlers

#: Takes the session (None if there is none), the fetches and the feeds, and returns the fetched values.
EvalHandler = Callable[[Optional[Session], Nested, Optional[FeedDict]], Nested]


class _EvalState(threading.local):
    handler: Optional[EvalHandler] = None
    has_evaluated = False
    skips_graph_lock = False


_thread = _EvalState()


def call_with_eval_handler(handler: EvalHandler, function: Function, *args: Any) -> Nested:
    """Call `function`, with `handler` giving the result of each `.eval()` and `Session.run` in it."""
    _patch_tensorflow()
    previous, _thread.handler, _thread.has_evaluated = _thread.handler, handler, False
    try:
        with sessions.default_session(v1.get_default_session() or _NoSession()):
            return function(*args)
    finally:
        _thread.handler = previous


def has_evaluated() -> bool:
    """Return whether the function that `call_with_eval_handler` called last has asked for a value."""
    return _thread.has_evaluated


def run_now(session: Session, fetches: Nested, feed_dict: Optional[FeedDict]) -> Nested:
    """Really run `fetches`, without waiting for the graph's lock, which `tf.gradients` holds in this thread."""
    previous = _thread.handler, _thread.skips_graph_lock
    _thread.handler, _thread.skips_graph_lock = None, True
    try:
        return session.run(fetches, feed_dict)
    finally:
        _thread.handler, _thread.skips_graph_lock = previous


class _NoSession:
    """What `tf.get_default_session()` gives a gradient function where there is no session."""

    graph = None

    def run(self, fetches: Nested, feed_dict: Optional[FeedDict] = None) -> Nested:
        return _evaluate(None, fetches, feed_dict)


def _evaluate(session: Optional[Session], fetches: Nested, feed_dict: Optional[FeedDict]) -> Nested:
    assert _thread.handler is not None
    _thread.has_evaluated = True
    return _thread.handler(session, fetches, feed_dict)


def _handle_run(call: handlers.RunCall, proceed: handlers.Proceed) -> Nested:
    return proceed(call) if _thread.handler is None else _evaluate(call.session, call.fetches, call.feed_dict)


@functools.lru_cache(maxsize=None)
def _patch_tensorflow() -> None:
    def run_lock(graph: Graph) -> ContextManager:
        return contextlib.nullcontext() if _thread.skips_graph_lock else sessions.run_lock(graph)

    handlers.add(handlers.Priority.EVAL_IN_GRADIENT, _handle_run)
    when = "this thread is calling a custom gradient function"
    why = "until 1.9 a gradient function could call eval() and Session.run"
    patching.patch(tf.Graph, "_session_run_lock", run_lock, when=when, why=why)
    for owner, parameters in [
        (tf.Tensor, ["feed_dict", "session"]),
        (EagerTensor.__base__, ["feed_dict", "session"]),
        (sessions.ResourceVariable, ["session"]),
    ]:
        patching.patch(owner, "eval", _eval_through_session(owner.eval, *parameters), when=when, why=why)


def _eval_through_session(original: Function, *parameters: str) -> Function:
    """Wrap an `eval` method, which has these parameters, so that it goes to the session without any check."""

    @functools.wraps(original)
    def evaluate(self: object, *args: Any, **kwargs: Any) -> Nested:
        if _thread.handler is None:
            return original(self, *args, **kwargs)
        given = dict(zip(parameters, args), **kwargs)
        return (given.get("session") or v1.get_default_session()).run(self, given.get("feed_dict"))

    return evaluate
