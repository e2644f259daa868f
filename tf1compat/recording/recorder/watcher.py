"""Following a program's `Session.run` calls, and picking out those that are steps."""

import abc
import os
import threading
from typing import Callable, ContextManager, Dict, List, NamedTuple, Optional, Set, Tuple

import numpy as np

from tf1compat.aliases import Nested, Operation, Session
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.seeding import Seeder
from tf1compat.session import arguments, handlers, op_types
from tf1compat.session.walks import op_of

_PLANS_KEPT = 256

Feeds = Dict[str, np.ndarray]


class Step(NamedTuple):
    """A call of `Session.run` that is recorded or compared, before it is carried out."""

    session: Session
    plan: StepPlan
    feeds: Feeds
    #: Carries the call out with the given feeds and further fetches; returns its result and their values.
    run: Callable[[Feeds, List[Nested]], Tuple[Nested, List[Nested]]]


class StepWatcher(abc.ABC):
    """The base of recording and comparing, so that both count the same calls as steps."""

    def __init__(self, seeder: Seeder) -> None:
        self.seeder = seeder
        #: The ways in which the program computed that could not be followed.
        self.unseen: Set[str] = set()
        self._plans: Dict[tuple, StepPlan] = {}
        self._ended = False
        self._process = os.getpid()
        self._lock = threading.Lock()

    @abc.abstractmethod
    def step(self, step: Step) -> Nested:
        """Carry out a step, and return what `Session.run` should."""

    @abc.abstractmethod
    def loaded(self, session: Session, variables: Set[Operation]) -> None:
        """Note that variables were initialized or restored."""

    def is_on(self) -> bool:
        """Return False once enough has been seen, and in a forked child."""
        return not self._ended and os.getpid() == self._process

    def watching(self) -> ContextManager[None]:
        """Return a context in which all that sessions run comes through here."""
        return handlers.watching(self._handle, self.unseen.add)

    def _handle(self, call: handlers.RunCall, proceed: handlers.Proceed) -> Nested:
        if not self.is_on():
            return proceed(call)
        with self._lock:
            self.seeder.prepare(call.session.graph)
            plan, feeds = self._plan_and_feeds(call)
        if plan is not None and plan.is_step and threading.current_thread() is threading.main_thread():
            plan.count += 1

            def carry_out(feed_dict: Feeds, more_fetches: List[Nested]) -> Tuple[Nested, List[Nested]]:
                return proceed(call._replace(fetches=(call.fetches, more_fetches), feed_dict=feed_dict))

            return self.step(Step(call.session, plan, feeds, carry_out))

        result = proceed(call)
        if plan is None:
            self.unseen.add("a kind of fetch or feed that tf1compat does not know")
        elif plan.loads:
            self.loaded(call.session, plan.written)
        elif plan.is_step and plan.written:
            self.unseen.add("steps outside the main thread")
        return result

    def _plan_and_feeds(self, call: handlers.RunCall) -> Tuple[Optional[StepPlan], Feeds]:
        graph = call.session.graph
        try:
            # Summaries and the fetches of hooks are left out, since a clock decides when they are asked for.
            fetches = {
                fetch.place: fetch.element
                for fetch in arguments.flat_fetches(graph, call.fetches)
                if not fetch.is_for_hook and op_of(fetch.element).type not in op_types.ALL_SUMMARY_OPS
            }
            feeds = arguments.fed_arrays(graph, arguments.flat_feeds(graph, call.feed_dict))
        except arguments.ARGUMENT_ERRORS:
            return None, {}
        signature = graph, tuple((place, fetch.name) for place, fetch in fetches.items()), frozenset(feeds)
        if signature not in self._plans:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans.clear()
            self._plans[signature] = StepPlan(graph, fetches, feeds)
        return self._plans[signature], feeds


def is_tensorflow_error(error: BaseException) -> bool:
    return any(cls.__name__ == "OpError" for cls in type(error).__mro__)
