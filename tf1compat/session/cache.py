"""`Session.run` through cached callables.

TensorFlow checks and converts the fetches and feeds anew on every call, which is most of a small step.
Whatever is unusual, errors in the arguments included, is left to TensorFlow's own `run`.
"""

import functools
import threading
from typing import Any, Dict, List, Set, Tuple

from tf1compat._tf import callables, tf
from tf1compat._tf.callables import SessionCallable
from tf1compat._tf.sessions import BaseSession
from tf1compat.session import fetches as nests
from tf1compat.session.feeds import Uncacheable
from tf1compat.session.liveness import Liveness
from tf1compat.session.plans import Plan, Signature
from tf1compat.session.scheduling import suits_callers_thread

#: Kinds of run that each session keeps.
CAPACITY = 256
_EVICTIONS_REMEMBERED = 16384
_ATTRIBUTE = "_tf1compat_run_cache"

Entry = Tuple[Plan, SessionCallable]


class RunCache:
    """The plans and callables of one session."""

    def __init__(self, fast: bool) -> None:
        self._fast = fast
        self._lock = threading.Lock()
        self._stamp: Any = None
        self._entries: Dict[Any, Entry] = {}
        self._callables: Dict[Signature, SessionCallable] = {}
        self._evicted: Set[int] = set()
        self._liveness = Liveness()
        self._functions_seen = 0
        self._functions_draw = False

    def run(self, session: Any, fetches: Any, feed_dict: Any, run_metadata: Any) -> Any:
        """Raises Uncacheable before anything has run, or not at all."""
        stamp = callables.graph_stamp(session.graph)
        if stamp != self._stamp:
            self._catch_up(session, stamp)
        leaves: List[Any] = []
        nests.flatten(fetches, leaves)
        key = (len(leaves), *map(id, leaves), *map(id, feed_dict))
        entry = self._entries.get(key)
        if entry is None:
            if any(isinstance(it, tuple) for it in feed_dict):
                return self.run(session, fetches, _flat(feed_dict), run_metadata)
            entry = self._add(session, key, leaves, list(feed_dict))
        plan, callable_ = entry
        outputs = callable_.run(session, plan.arguments(list(feed_dict.values())), run_metadata)
        return nests.rebuild(fetches, iter(plan.results(outputs)))

    def _catch_up(self, session: Any, stamp: Any) -> None:
        """Callables outlive a change of the graph; the checks behind the plans do not."""
        try:
            callables.extend_graph(session)
        except tf.errors.OpError:
            raise Uncacheable from None
        with self._lock:
            added = callables.function_definitions(session.graph, self._functions_seen)
            self._functions_seen += len(added)
            self._functions_draw |= any("seed" in node.attr for function in added for node in function.node_def)
            self._entries, self._stamp = {}, stamp

    def _add(self, session: Any, key: Any, leaves: List[Any], feed_keys: List[Any]) -> Entry:
        plan = Plan(session.graph, leaves, feed_keys)
        # A callable gives an empty array for a dead tensor, where `run` raises.
        if any(self._liveness.may_be_dead(fetch.op) for fetch in plan.fetched if not isinstance(fetch, tf.Operation)):
            raise Uncacheable
        with self._lock:
            entry = plan, self._callables.get(plan.signature) or self._new_callable(session, plan)
            if len(self._entries) >= CAPACITY:
                del self._entries[next(iter(self._entries))]
            self._entries[key] = entry
        return entry

    def _new_callable(self, session: Any, plan: Plan) -> SessionCallable:
        # A random op inside a function starts its sequence again in each new callable. And a program that
        # cycles through more kinds of run than we keep is better served by TensorFlow's unbounded cache.
        if self._functions_draw or hash(plan.signature) in self._evicted:
            raise Uncacheable
        inline = self._fast and not callables.inter_op_threads(session) and suits_callers_thread(plan.fetched)
        try:
            made = SessionCallable(session, *plan.signature, on_callers_thread=inline)
        except tf.errors.OpError:
            raise Uncacheable from None
        if len(self._callables) >= CAPACITY:
            oldest = next(iter(self._callables))
            del self._callables[oldest]
            if len(self._evicted) >= _EVICTIONS_REMEMBERED:
                self._evicted.pop()
            self._evicted.add(hash(oldest))
        self._callables[plan.signature] = made
        return made


def _flat(feed_dict: Any) -> Any:
    try:
        return callables.flatten_feeds(feed_dict)
    except (TypeError, ValueError):
        raise Uncacheable from None


def cached(stock_run: Any, fast: bool = False) -> Any:
    """A replacement for `stock_run` with the same results and errors."""

    @functools.wraps(stock_run)
    def run(self: Any, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None) -> Any:
        cache = vars(self).get(_ATTRIBUTE)
        if cache is None and not self.sess_str:  # A remote session's time goes into the network.
            cache = vars(self).setdefault(_ATTRIBUTE, RunCache(fast))
        # MonitoredSession always passes options, mostly empty.
        is_plain = (options is None or not options.ByteSize()) and (feed_dict is None or isinstance(feed_dict, dict))
        if cache is not None and is_plain and callables.is_open(self):
            try:
                return cache.run(self, fetches, feed_dict or {}, run_metadata)
            except Uncacheable:
                pass
        return stock_run(self, fetches, feed_dict, options, run_metadata)

    return run


def enable(fast: bool) -> None:
    BaseSession.run = cached(BaseSession.run, fast)
