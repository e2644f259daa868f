"""Iterating, as Python 2 did, over what a library made."""

import io
from typing import Any

from tf1compat.old_libs.python2.hashing import old_hash
from tf1compat.old_libs.python2.ordering import SlotTable
from tf1compat.old_libs.python2.strings import as_comparable
from tf1compat.source.python2.text import from_bytes

_UNCHANGED = frozenset({list, tuple, range, str, enumerate})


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
