"""Letting a command watch, change or replace every `Session.run` of a program."""

import contextlib
import functools
import threading
from typing import Any, Callable, Iterator, NamedTuple

from tf1compat._tf.sessions import BaseSession


class RunCall(NamedTuple):
    """The arguments of one `Session.run`; `_replace` gives a changed copy."""

    session: Any
    fetches: Any
    feed_dict: Any = None
    options: Any = None
    run_metadata: Any = None


#: Takes the call and a function that carries a call out; returns what `run` should return.
Handler = Callable[[RunCall, Callable[[RunCall], Any]], Any]


@contextlib.contextmanager
def intercept(handler: Handler) -> Iterator[None]:
    """Send the runs of all sessions and threads through `handler`, but for those it makes itself."""
    previous = BaseSession.run
    thread = threading.local()

    @functools.wraps(previous)
    def run(self: Any, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        call = RunCall(self, fetches, feed_dict, options, run_metadata)
        if getattr(thread, "in_handler", False):
            return previous(*call)
        thread.in_handler = True
        try:
            return handler(call, lambda changed: previous(*changed))
        finally:
            thread.in_handler = False

    BaseSession.run = run
    try:
        yield
    finally:
        BaseSession.run = previous
