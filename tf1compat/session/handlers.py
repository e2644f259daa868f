"""The one patch of `Session.run`, and the ordered list of handlers that each call passes through.

A handler is a function `handler(call, proceed)` that returns what `run` should return. It may pass the call on with
`proceed(call)`, change it first with `call._replace(...)`, or answer it alone. `Tensor.eval`, `Operation.run`,
`MonitoredSession` and Estimators all end in `Session.run`.
"""

import contextlib
import enum
import functools
import threading
from typing import Any, Callable, Iterator, List, NamedTuple, Optional, Tuple

from tf1compat import patching, targets
from tf1compat.aliases import FeedDict, Function, Message, Nested, Session


class RunCall(NamedTuple):
    """The arguments of one `Session.run`."""

    session: Session
    fetches: Nested
    feed_dict: Optional[FeedDict]
    options: Optional[Message]
    run_metadata: Optional[Message]


Proceed = Callable[[RunCall], Nested]
Handler = Callable[[RunCall, Proceed], Nested]


class Priority(enum.IntEnum):
    """The order of the handlers. A call meets them from top to bottom, and then TensorFlow's own `run`."""

    EVAL_IN_GRADIENT = enum.auto()
    PYTHON2_STRINGS = enum.auto()
    COMMAND = enum.auto()
    CACHE = enum.auto()
    MIXED_LISTS = enum.auto()


_handlers: List[Tuple[Priority, Handler]] = []
_first_handler: Proceed


def add(priority: Priority, handler: Handler) -> None:
    """Send every later `Session.run` of the process through `handler`."""
    _handlers.append((priority, handler))
    _handlers.sort(key=lambda entry: entry[0])
    _link_handlers()


@contextlib.contextmanager
def watching(handler: Handler, on_bypass: Callable[[str], None]) -> Iterator[None]:
    """Show `handler` all that sessions run during the block, in any thread, except the runs that it makes itself.

    The callables that are made in the block, Keras's steps among them, arrive as ordinary calls. `on_bypass` gets a
    description of each way of running a graph that the program uses and that cannot be turned into such a call.
    """
    thread = threading.local()

    def outermost_only(call: RunCall, proceed: Proceed) -> Nested:
        if getattr(thread, "in_handler", False):
            return proceed(call)
        thread.in_handler = True
        try:
            return handler(call, proceed)
        finally:
            thread.in_handler = False

    add(Priority.COMMAND, outermost_only)
    try:
        with _callables_through_run(on_bypass):
            yield
    finally:
        _handlers.remove((Priority.COMMAND, outermost_only))
        _link_handlers()


def _link_handlers() -> None:
    """Compose the handlers once for each change of the list, so that a run pays only for calling them."""
    global _first_handler

    def in_front(handler: Handler, proceed: Proceed) -> Proceed:
        return lambda call: handler(call, proceed)

    proceed = _patch_run()
    for _, handler in reversed(_handlers):
        proceed = in_front(handler, proceed)
    _first_handler = proceed


@functools.lru_cache(maxsize=None)
def _patch_run() -> Proceed:
    """Make `Session.run` start with the first handler, and return the function that calls TensorFlow's own."""
    global _first_handler
    original = session_class().run

    @functools.wraps(original)
    def run(
        self: Session,
        fetches: Nested,
        feed_dict: Optional[FeedDict] = None,
        options: Optional[Message] = None,
        run_metadata: Optional[Message] = None,
    ) -> Nested:
        return _first_handler(RunCall(self, fetches, feed_dict, options, run_metadata))

    def call_original(call: RunCall) -> Nested:
        return original(*call)

    _first_handler = call_original
    when = "old code is running, a command is watching, or a custom gradient function is being called"
    why = "to cache runs, accept old feeds, let commands watch runs, and answer eval() in gradient functions"
    patching.patch(session_class(), "run", run, when=when, why=why)
    return call_original


def session_class() -> Any:
    return targets.load("tensorflow.python.client.session:BaseSession")


@contextlib.contextmanager
def _callables_through_run(on_bypass: Callable[[str], None]) -> Iterator[None]:
    """Patch the three methods with which a session runs a graph without calling `run`. Early releases lack two."""
    base_session = session_class()
    originals = dict(vars(base_session))

    def make_callable(
        session: Session, fetches: Nested, feed_list: Nested = None, *args: Any, **kwargs: Any
    ) -> Function:
        made = originals["make_callable"](session, fetches, feed_list, *args, **kwargs)
        # A callable that takes feeds calls `run` already.
        return made if feed_list else functools.partial(base_session.run, session, fetches, None)

    def _make_callable_from_options(session: Session, options: Message) -> Function:
        if options.tensor_connection:
            on_bypass("a Keras function that is fed with tensors")
            return originals["_make_callable_from_options"](session, options)
        feeds, fetches = list(options.feed), [list(options.fetch), list(options.target)]
        run_options = options.run_options if options.HasField("run_options") else None

        def call(*values: object, run_metadata: Optional[Message] = None) -> Nested:
            return base_session.run(session, fetches, dict(zip(feeds, values)), run_options, run_metadata)[0]

        return call

    def partial_run(*args: Any, **kwargs: Any) -> Nested:
        on_bypass("Session.partial_run")
        return originals["partial_run"](*args, **kwargs)

    when, why = "a command is watching the program", "these methods run a graph without calling Session.run"
    with contextlib.ExitStack() as patches:
        for method in (make_callable, _make_callable_from_options, partial_run):
            if method.__name__ in originals:
                patches.enter_context(patching.patched(base_session, method.__name__, method, when=when, why=why))
        yield
