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


class Stage(enum.IntEnum):
    """The order of the handlers. A call meets them from top to bottom, and then TensorFlow's own `run`."""

    EVAL_IN_GRADIENT = enum.auto()
    PYTHON2_STRINGS = enum.auto()
    COMMAND = enum.auto()
    CACHE = enum.auto()
    MIXED_LISTS = enum.auto()


def add(stage: Stage, handler: Handler) -> None:
    """Send every later `Session.run` of the process through `handler`."""
    _the_chain().add(stage, handler)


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

    add(Stage.COMMAND, outermost_only)
    try:
        with _callables_through_run(on_bypass):
            yield
    finally:
        _the_chain().remove(outermost_only)


class _Chain:
    """The handlers, linked in the order of their stages. Creating it patches `Session.run`."""

    def __init__(self, base_session: Any) -> None:
        self._handlers: List[Tuple[Stage, Handler]] = []
        self._tensorflows_run = base_session.run
        self._link()

        @functools.wraps(base_session.run)
        def run(
            session: Session,
            fetches: Nested,
            feed_dict: Optional[FeedDict] = None,
            options: Optional[Message] = None,
            run_metadata: Optional[Message] = None,
        ) -> Nested:
            return self._first(RunCall(session, fetches, feed_dict, options, run_metadata))

        patching.patch(
            base_session,
            "run",
            run,
            when="old code is running, a command is watching, or a custom gradient function is being called",
            why="to cache runs, accept old feeds, let commands watch runs, and answer eval() in gradient functions",
        )

    def add(self, stage: Stage, handler: Handler) -> None:
        self._handlers = sorted([*self._handlers, (stage, handler)], key=lambda entry: entry[0])
        self._link()

    def remove(self, handler: Handler) -> None:
        self._handlers = [(stage, other) for stage, other in self._handlers if other is not handler]
        self._link()

    def _link(self) -> None:
        def in_front(handler: Handler, proceed: Proceed) -> Proceed:
            return lambda call: handler(call, proceed)

        def last(call: RunCall) -> Nested:
            return self._tensorflows_run(*call)

        first: Proceed = last
        for _, handler in reversed(self._handlers):
            first = in_front(handler, first)
        self._first = first


@functools.lru_cache(maxsize=None)
def _the_chain() -> _Chain:
    return _Chain(_base_session())


def _base_session() -> Any:
    return targets.load("tensorflow.python.client.session:BaseSession")


@contextlib.contextmanager
def _callables_through_run(on_bypass: Callable[[str], None]) -> Iterator[None]:
    """Patch the three methods with which a session runs a graph without calling `run`. Early releases lack two."""
    base_session = _base_session()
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
