"""The order in which CPython 2.7 iterated over dicts and sets, which was that of the slots of their hash tables."""

import io
import itertools
import os
import threading
from typing import Any, Dict, Hashable, Iterable, Iterator, List, Optional

from tf1compat.old_libs.python2.hashing import old_hash
from tf1compat.old_libs.python2.strings import as_comparable
from tf1compat.source.python2.text import from_bytes

#: Held while a container brings its table up to date, which two threads that only read it may both try.
UPDATING = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=UPDATING.acquire, after_in_parent=UPDATING.release, after_in_child=UPDATING.release)

_SMALLEST = 8

_UNCHANGED = frozenset({list, tuple, range, str, enumerate})


class SlotTable:
    """Knows in which slot each key lay. The container itself answers lookups.

    A slot is empty, live, or left by a deleted key. A search passes over the third, and an insertion reuses it.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._slot_of: Dict[Hashable, int] = {}
        self._insertions = 0
        self._allocate(_SMALLEST)

    def __len__(self) -> int:
        return len(self._slot_of)

    def __iter__(self) -> Iterator[Hashable]:
        return itertools.compress(self._keys, self._live)

    def insert(self, keys: Iterable[Hashable], may_grow: bool = True) -> None:
        """Add keys that are not in the table, one by one. It grows when it is two thirds full."""
        for key in keys:
            known = old_hash(key)
            self._insertions += 1
            # Keys that were hashed by their address had no order to keep. They come in that of their insertion.
            self._place(key, self._insertions if known is None else known)
            if may_grow and self._is_crowded(0):
                self.grow()

    def remove(self, key: Hashable) -> None:
        slot = self._slot_of.pop(key)
        self._keys[slot], self._live[slot] = None, False

    def next_to_pop(self) -> Hashable:
        """Return the key that `popitem` or a set's `pop` took. Both went on from where they had last stopped."""
        if self._live[0]:
            self._finger = 1
            return self._keys[0]
        slot = self._live.find(True, self._finger) if 0 < self._finger < len(self._live) else -1
        if slot < 0:
            slot = self._live.find(True)
        self._finger = slot + 1
        return self._keys[slot]

    def reserve(self, count: int) -> None:
        """Make room for the keys of another dict or set, as a merge did before it began."""
        if self._is_crowded(count):
            self.resize(2 * (len(self) + count))

    def drop_deleted(self) -> None:
        """Rebuild the table if deleted keys hold a fifth of it, as a set did after `difference_update`."""
        if 5 * (self._filled - len(self)) >= len(self._live) - 1:
            self.grow()

    def grow(self) -> None:
        self.resize(len(self) * (2 if len(self) > 50000 else 4))

    def resize(self, minimum: int) -> None:
        """Move the keys, in their order, to the smallest table that has more than `minimum` slots."""
        size = max(_SMALLEST, 1 << minimum.bit_length())
        if size == len(self._live) == _SMALLEST and self._filled == len(self):
            return
        entries = list(itertools.compress(zip(self._keys, self._hashes), self._live))
        self._allocate(size)
        for key, hashed in entries:
            self._place(key, hashed)  # type: ignore[arg-type]

    def _allocate(self, size: int) -> None:
        self._keys: List[Hashable] = [None] * size
        self._hashes: List[Optional[int]] = [None] * size  # None marks an empty slot.
        self._live = bytearray(size)
        self._filled = 0
        self._finger = 0

    def _is_crowded(self, additions: int) -> bool:
        return 3 * (self._filled + additions) >= 2 * len(self._live)

    def _place(self, key: Hashable, hashed: int) -> None:
        live = self._live
        mask = len(live) - 1
        slot, perturbation = hashed & mask, hashed
        while live[slot]:
            slot = (5 * slot + perturbation + 1) & mask
            perturbation >>= 5
        if self._hashes[slot] is None:
            self._filled += 1
        if slot == 0:  # The place where popping goes on was kept in the hash of the first slot.
            self._finger = hashed
        self._keys[slot], self._hashes[slot], live[slot] = key, hashed, True
        self._slot_of[key] = slot


def as_iterable(value: Any) -> Any:
    """Return what to loop over in place of `value`: keys in the old order, and strings where there would be bytes."""
    cls = type(value)
    if cls in _UNCHANGED:
        return value
    if cls is dict or cls is set or cls is frozenset:
        table = SlotTable()
        # The history of a library's set is lost. Sorting gives at least the same order in every run.
        table.insert(value if cls is dict else sorted(value, key=lambda key: old_hash(key) or 0))
        return list(table)
    if isinstance(value, io.BufferedIOBase):
        return (from_bytes(line) if isinstance(line, bytes) else line for line in value)
    return as_comparable(value)
