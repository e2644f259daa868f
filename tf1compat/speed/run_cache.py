"""The fast path of `Session.run`, through cached callables.

TensorFlow checks and converts the fetches and feeds anew on every call, which is most of a small step. The cache does
that once for each signature. It leaves whatever is unusual, errors in the arguments included, to TensorFlow's `run`.
"""

import collections
import functools
import threading
from typing import Callable, Dict, List, NamedTuple, Optional, Set, Tuple

from tf1compat._tf import sessions, tf
from tf1compat._tf.sessions import SessionCallable
from tf1compat.aliases import FeedDict, Message, Nested, Session
from tf1compat.session.arguments import ARGUMENT_ERRORS, split_feeds
from tf1compat.session.handlers import Proceed, RunCall
from tf1compat.speed import threads, twins
from tf1compat.speed.prepared_run import Liveness, PreparedRun, RunSignature, Uncacheable

#: How many signatures each session keeps.
CAPACITY = 256
_EVICTIONS_REMEMBERED = 16384
_ATTRIBUTE = "_tf1compat_run_cache"


class TunedCallable(NamedTuple):
    call: SessionCallable
    #: Up to this batch size, a call on the calling thread uses no other thread either.
    largest_small_batch: float


CacheEntry = Tuple[PreparedRun, TunedCallable]


def run_through_cache(call: RunCall, proceed: Proceed) -> Nested:
    """Give the results and errors of TensorFlow's own `run`, but for the rounding of large products."""
    session, fetches, feed_dict, options, run_metadata = call
    cache = vars(session).get(_ATTRIBUTE)
    if cache is None and not session.sess_str:  # A remote session's time goes into the network.
        cache = vars(session).setdefault(_ATTRIBUTE, RunCache())
    # MonitoredSession always passes options, mostly empty.
    is_plain = (options is None or not options.ByteSize()) and (feed_dict is None or isinstance(feed_dict, dict))
    if cache is not None and is_plain and sessions.is_open(session):
        try:
            return cache.run(session, fetches, feed_dict or {}, run_metadata)
        except Uncacheable:
            pass
    return proceed(call)


class RunCache:
    """The prepared runs and callables of one session."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamp: Optional[tuple] = None
        #: By the ids of the fetches and the feed keys.
        self._entries: Dict[Tuple[int, ...], CacheEntry] = {}
        self._callables: Dict[RunSignature, TunedCallable] = {}
        self._evicted: Set[int] = set()
        self._liveness = Liveness()
        self._functions_seen = 0
        self._has_random_function = False

    def run(self, session: Session, fetches: Nested, feed_dict: FeedDict, run_metadata: Optional[Message]) -> Nested:
        """Return the fetched values. If it raises Uncacheable, no op has run."""
        stamp = sessions.graph_stamp(session.graph)
        if stamp != self._stamp:
            self._catch_up(session, stamp)
        leaves: List[object] = []
        _map_fetches(leaves.append, fetches)
        key = (len(leaves), *map(id, leaves), *map(id, feed_dict))
        entry = self._entries.get(key)
        if entry is None:
            if any(isinstance(feed_key, tuple) for feed_key in feed_dict):
                return self.run(session, fetches, _without_tuple_keys(feed_dict), run_metadata)
            entry = self._add(session, key, leaves, list(feed_dict))
        prepared, (session_callable, largest_small_batch) = entry
        arguments = prepared.arguments(list(feed_dict.values()))
        if session_callable.is_on_calling_thread:
            alone = threads.is_small(arguments, largest_small_batch)
            outputs = threads.run_here(alone, session_callable.run, session, arguments, run_metadata)
        else:
            outputs = session_callable.run(session, arguments, run_metadata)
        next_result = functools.partial(next, iter(prepared.results(outputs)))
        return _map_fetches(next_result, fetches)

    def _catch_up(self, session: Session, stamp: tuple) -> None:
        """Follow a change of the graph. Callables stay valid, but the checks behind the prepared runs do not."""
        try:
            sessions.extend_graph(session)
        except tf.errors.OpError:
            raise Uncacheable from None
        with self._lock:
            added = sessions.function_definitions(session.graph, self._functions_seen)
            self._functions_seen += len(added)
            self._has_random_function |= any("seed" in node.attr for function in added for node in function.node_def)
            self._entries, self._stamp = {}, stamp

    def _add(self, session: Session, key: Tuple[int, ...], leaves: List[object], feed_keys: List[object]) -> CacheEntry:
        prepared = PreparedRun(session.graph, leaves, feed_keys)
        # A callable gives an empty array for a dead tensor, where `run` raises.
        tensors = (fetch for fetch in prepared.fetched if not isinstance(fetch, tf.Operation))
        if any(self._liveness.may_be_dead(tensor.op) for tensor in tensors):
            raise Uncacheable
        with self._lock:
            entry = prepared, self._callables.get(prepared.signature) or self._new_callable(session, prepared)
            if len(self._entries) >= CAPACITY:
                del self._entries[next(iter(self._entries))]
            self._entries[key] = entry
        return entry

    def _new_callable(self, session: Session, prepared: PreparedRun) -> TunedCallable:
        # A random op inside a function starts its sequence again in each new callable. And a program that
        # cycles through more signatures than we keep is better served by TensorFlow's unbounded cache.
        if self._has_random_function or hash(prepared.signature) in self._evicted:
            raise Uncacheable
        try:
            made = _tuned_callable(session, prepared.signature)
        except tf.errors.OpError:
            raise Uncacheable from None
        if len(self._callables) >= CAPACITY:
            oldest = next(iter(self._callables))
            del self._callables[oldest]
            if len(self._evicted) >= _EVICTIONS_REMEMBERED:
                self._evicted.pop()
            self._evicted.add(hash(oldest))
        self._callables[prepared.signature] = made
        return made


def _tuned_callable(session: Session, signature: RunSignature) -> TunedCallable:
    options = sessions.CallableOptions(**signature._asdict())
    ops = twins.ops_of(session, options)
    largest_small_batch = -1.0
    if threads.suits_calling_thread(session, ops, signature.feed, [*signature.fetch, *signature.target]):
        options.run_options.inter_op_thread_pool = -1
        largest_small_batch = threads.largest_small_batch(ops)
    try:
        return TunedCallable(SessionCallable(session, twins.with_twins(session, options, ops)), largest_small_batch)
    except tf.errors.OpError:
        return TunedCallable(SessionCallable(session, options), largest_small_batch)


def _map_fetches(function: Callable[[object], object], fetches: Nested) -> Nested:
    """Return `fetches` with `function` applied to each leaf.

    Only the containers that every release of TensorFlow rebuilds alike are opened. Any other one counts as a leaf,
    which `PreparedRun` then refuses.
    """
    cls = type(fetches)
    if cls is list:
        return [_map_fetches(function, fetch) for fetch in fetches]
    if cls is tuple:
        return tuple([_map_fetches(function, fetch) for fetch in fetches])
    if cls is dict or cls is collections.OrderedDict:
        return cls([(key, _map_fetches(function, fetch)) for key, fetch in fetches.items()])
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return cls(*[_map_fetches(function, fetch) for fetch in fetches])
    return function(fetches)


def _without_tuple_keys(feed_dict: FeedDict) -> FeedDict:
    try:
        pairs = list(split_feeds(feed_dict))
    except ARGUMENT_ERRORS:
        raise Uncacheable from None
    flat = dict(pairs)
    if len(flat) < len(pairs):  # TensorFlow refuses a key that occurs twice.
        raise Uncacheable
    return flat
