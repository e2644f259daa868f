"""Following a program's `Session.run` calls, and picking out those that are steps."""

import abc
import contextlib
import os
import threading
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple
from unittest import mock

import numpy as np

from tf1compat.recording.portable.arguments import flat_feeds, flat_fetches
from tf1compat.recording.portable.plan import Plan
from tf1compat.recording.portable.seeds import Seeder

_PLANS_KEPT = 256


class Step(NamedTuple):
    session: Any
    plan: Plan
    feeds: Dict[str, np.ndarray]
    #: Carries the call out with the given feeds and further fetches; returns its result and their values.
    run: Callable[[Dict[str, np.ndarray], List[Any]], Tuple[Any, List[Any]]]


class Watcher(abc.ABC):
    """What recording and comparing share, so that both count the same calls as steps."""

    def __init__(self, seeder: Seeder) -> None:
        self.seeder = seeder
        #: The ways in which the program computed that could not be followed.
        self.unseen: Set[str] = set()
        self._plans: Dict[Any, Plan] = {}
        self._ended = False
        self._process = os.getpid()
        self._thread = threading.local()
        self._lock = threading.Lock()

    @abc.abstractmethod
    def step(self, step: Step) -> Any:
        """Carry out a step, and return what `Session.run` should."""

    @abc.abstractmethod
    def loaded(self, session: Any, variables: Set[Any]) -> None:
        """Note that variables were initialized or restored."""

    def is_on(self) -> bool:
        """False once enough has been seen, and in a forked child."""
        return not self._ended and os.getpid() == self._process

    @contextlib.contextmanager
    def watching(self, base: Any) -> Iterator[None]:
        """Send all that sessions run through here. `base` is TensorFlow's BaseSession."""
        replacements: Dict[str, Callable[..., Any]] = {
            "run": self._run,
            "partial_run": self._partial_run,
            "make_callable": _callable,
            "_make_callable_from_options": self._callable_from_options,
        }
        with contextlib.ExitStack() as stack:
            for name, replacement in replacements.items():
                if hasattr(base, name):
                    stack.enter_context(mock.patch.object(base, name, self._method(getattr(base, name), replacement)))
            yield

    def _method(self, original: Callable[..., Any], replacement: Callable[..., Any]) -> Callable[..., Any]:
        def method(session: Any, *arguments: Any, **options: Any) -> Any:
            if not self.is_on() or getattr(self._thread, "busy", False):
                return original(session, *arguments, **options)
            self._thread.busy = True
            try:
                return replacement(original, session, *arguments, **options)
            finally:
                self._thread.busy = False

        return method

    def _run(
        self,
        run: Callable[..., Any],
        session: Any,
        fetches: Any,
        feed_dict: Any = None,
        options: Any = None,
        run_metadata: Any = None,
    ) -> Any:
        with self._lock:
            self.seeder.prepare(session.graph)
            plan, feeds = self._understand(session.graph, fetches, feed_dict)
        if plan is not None and plan.is_step and threading.current_thread() is threading.main_thread():
            plan.count += 1

            def carry_out(fed: Dict[str, np.ndarray], more: List[Any]) -> Tuple[Any, List[Any]]:
                return run(session, (fetches, more), fed, options, run_metadata)

            return self.step(Step(session, plan, feeds, carry_out))

        result = run(session, fetches, feed_dict, options, run_metadata)
        if plan is None:
            self.unseen.add("a kind of fetch or feed that tf1compat does not know")
        elif plan.loads:
            self.loaded(session, plan.written)
        elif plan.is_step and plan.written:
            self.unseen.add("steps outside the main thread")
        return result

    def _understand(self, graph: Any, fetches: Any, feed_dict: Any) -> Tuple[Optional[Plan], Dict[str, np.ndarray]]:
        try:
            elements, feeds = flat_fetches(graph, fetches), flat_feeds(graph, feed_dict)
        except (TypeError, ValueError, KeyError, OverflowError):  # If the call is wrong, TensorFlow will say why.
            return None, {}
        key = graph, tuple((path, it.name) for path, it in elements.items()), frozenset(feeds)
        if key not in self._plans:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans.clear()
            self._plans[key] = Plan(graph, elements, feeds)
        return self._plans[key], feeds

    def _partial_run(self, original: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        self.unseen.add("Session.partial_run")
        return original(*arguments, **options)

    def _callable_from_options(self, original: Callable[..., Any], session: Any, options: Any) -> Any:
        """The way that Keras runs a session."""
        if options.tensor_connection:
            self.unseen.add("a Keras function that is fed with tensors")
            return original(session, options)
        fetches, feeds = (list(options.fetch), list(options.target)), list(options.feed)
        return lambda *values, **more: session.run(fetches, dict(zip(feeds, values)), **more)[0]


def _callable(_: Any, session: Any, fetches: Any, feed_list: Any = None, accept_options: bool = False) -> Any:
    return lambda *values, **more: session.run(fetches, dict(zip(feed_list or (), values)), **more)


def is_tensorflow_error(error: BaseException) -> bool:
    return any(kind.__name__ == "OpError" for kind in type(error).__mro__)
