"""Noticing when one thread's run writes variables while another's is being observed."""

import contextlib
import threading
from typing import Collection, Iterator, List, Set, Tuple


class ConcurrentRuns:
    """The runs of one session that are under way."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: List[Tuple[Collection[str], Set[str]]] = []

    @contextlib.contextmanager
    def running(self, written: Collection[str]) -> Iterator[Set[str]]:
        """Yield a set that collects the variables which overlapping runs write."""
        others: Set[str] = set()
        own = (written, others)
        with self._lock:
            for their_writes, their_others in self._running:
                others.update(their_writes)
                their_others.update(written)
            self._running.append(own)
        try:
            yield others
        finally:
            with self._lock:
                self._running = [other for other in self._running if other is not own]
