"""Following a program's `Session.run` calls, and picking out those that are steps."""

import abc
import contextlib
import os
import threading
import weakref
from typing import Callable, Dict, Iterator, List, MutableMapping, NamedTuple, Optional, Set, Tuple

import numpy as np

from tf1compat.aliases import Message, Nested, Session
from tf1compat.recording.recorder.checkpoints import Checkpoints
from tf1compat.recording.recorder.generators import SeedSupply
from tf1compat.recording.recorder.initializers import FreshVariables
from tf1compat.recording.recorder.plan import StepPlan
from tf1compat.recording.recorder.seeding import Seeder
from tf1compat.recording.recorder.stages import Stages
from tf1compat.session import arguments, handlers, op_types
from tf1compat.session.walks import op_of

_PLANS_KEPT = 256

Feeds = Dict[str, np.ndarray]


class Step(NamedTuple):
    """A call of `Session.run` that is recorded or compared, before it is carried out."""

    call: handlers.RunCall
    proceed: handlers.Proceed
    plan: StepPlan
    feeds: Feeds
    fresh: FreshVariables

    @property
    def session(self) -> Session:
        return self.call.session

    def run(self, feeds: Feeds, more_fetches: List[Nested], options: Optional[Message] = None) -> Tuple[Nested, Nested]:
        """Carry the call out with these feeds and further fetches, and return its result and their values."""
        fetches, options = (self.call.fetches, more_fetches), options or self.call.options
        return self.proceed(self.call._replace(fetches=fetches, feed_dict=feeds, options=options))


class StepWatcher(abc.ABC):
    """The base of recording and comparing, so that both count the same calls as steps.

    Args:
        given_seeds: See `Seeder`.
        samples: How many runs to keep of each stage of a queue.
    """

    def __init__(self, seed: int, given_seeds: Dict[str, List[List[int]]], samples: int) -> None:
        self.seed, self.seeder, self.supply = seed, Seeder(seed, given_seeds), SeedSupply(seed)
        self.stages, self.checkpoints = Stages(samples), Checkpoints()
        #: The ways in which the program computed that could not be followed.
        self.unseen: Set[str] = set()
        #: Makes the watcher for a forked child. Without it, such a child is not followed.
        self.for_child: Optional[Callable[[], StepWatcher]] = None
        self._plans: Dict[tuple, StepPlan] = {}
        self._fresh: MutableMapping[Session, FreshVariables] = weakref.WeakKeyDictionary()
        self._ended = False
        self._process = os.getpid()
        self._in_child: Dict[int, StepWatcher] = {}
        self._lock = threading.Lock()

    @abc.abstractmethod
    def step(self, step: Step) -> Nested:
        """Carry out a step, and return what `Session.run` should."""

    def is_on(self) -> bool:
        """Return False once enough has been seen, and in a forked child."""
        return not self._ended and os.getpid() == self._process

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Send all that sessions run during the block through here. TensorFlow must be loaded."""
        with handlers.watching(self._handle, self.unseen.add), self.supply.for_datasets():
            yield

    def _handle(self, call: handlers.RunCall, proceed: handlers.Proceed) -> Nested:
        if os.getpid() != self._process and self.for_child is not None and not self._ended:
            if os.getpid() not in self._in_child:
                self._in_child[os.getpid()] = self.for_child()
            return self._in_child[os.getpid()]._handle(call, proceed)
        if not self.is_on():
            return proceed(call)
        with self._lock:
            self.seeder.prepare(call.session.graph)
            plan, feeds = self._plan_and_feeds(call)
            fresh = self._fresh.setdefault(call.session, FreshVariables(call.session))
        if plan is None:
            result = proceed(call)
            self.unseen.add("a kind of fetch or feed that tf1compat does not know")
            return result
        if plan.is_step and threading.current_thread() is threading.main_thread():
            plan.count += 1
            return self.step(Step(call, proceed, plan, feeds, fresh))
        result = self.stages.run(plan, call, proceed) if plan.enqueues else proceed(call)
        if plan.saves:
            self.checkpoints.saved(feeds, fresh.all())
        if plan.loads:
            fresh.assigned(plan.loads, frozenset(feeds), self.checkpoints.restored(feeds) if plan.restores else {})
        if plan.is_step and plan.written:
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
