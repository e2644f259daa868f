"""Making what a library loaded or computed into what it would have been in Python 2."""

import argparse
import collections
from typing import Any, Dict

from tf1compat.old_libs.python2 import classes, dicts, sets
from tf1compat.source.python2.text import from_bytes

_WITHOUT_PARTS = frozenset({int, float, bool, str, type(None)})


class Latin1(str):
    """A Python 2 `str` from a pickle, decoded as Latin-1 because NumPy wants the data of its arrays so."""


def as_python2(value: object, copied_dicts: bool = False) -> Any:
    """Return `value` with Python 2's dicts and strings in it at any depth. What can change is changed in place.

    `copied_dicts` says that the library filled each dict by `update` from another, which gave it another order.
    """
    return _Conversion(copied_dicts).visit(value)


def _holds_numbers(value: object) -> bool:
    """Return whether this is an array or a scalar of numbers, the commonest result of a session."""
    return getattr(getattr(value, "dtype", None), "kind", "O") not in "OS"


def _has_attributes_to_convert(value: object) -> bool:
    """Return whether this is one of the program's own objects, or one that was unpickled with bytes for its names."""
    if isinstance(value, type) or not type(value).__dictoffset__:
        return False
    is_own = isinstance(value, argparse.Namespace) or type(value) in classes.DEFINED
    return is_own or any(isinstance(name, bytes) for name in vars(value))


class _Conversion:
    def __init__(self, copied_dicts: bool) -> None:
        self._copied_dicts = copied_dicts
        #: By id, each original (to keep its id taken) and its replacement, so that what was shared stays shared.
        self._seen: Dict[int, tuple] = {}

    def visit(self, value: Any) -> Any:
        cls = type(value)
        if cls in _WITHOUT_PARTS or (cls.__module__ == "numpy" and _holds_numbers(value)):
            return value
        if isinstance(value, (bytes, Latin1)):
            return from_bytes(value if isinstance(value, bytes) else value.encode("latin-1"))
        if id(value) in self._seen:
            return self._seen[id(value)][1]
        result = dicts.Dict() if cls is dict else value
        self._seen[id(value)] = value, result
        if issubclass(cls, dict):
            self._refill(result, value)
        elif isinstance(value, list):
            value[:] = self._visit_each(value)
        elif isinstance(value, (tuple, set, frozenset)):
            result = self._rebuild(value)
        elif cls.__name__ == "ndarray":
            result = self._visit_array(value)
        if _has_attributes_to_convert(value):
            self._refill(vars(value), vars(value))
        self._seen[id(value)] = value, result
        return result

    def _visit_each(self, values: Any) -> Any:
        return values if _WITHOUT_PARTS.issuperset(map(type, values)) else [self.visit(value) for value in values]

    def _refill(self, result: dict, source: dict) -> None:
        base = collections.OrderedDict if isinstance(source, collections.OrderedDict) else dict
        keys = list(base.keys(source))
        new_keys, new_values = self._visit_each(keys), self._visit_each(list(base.values(source)))
        if result is source and any(old != new for old, new in zip(keys, new_keys)):
            result.clear()
        if self._copied_dicts and result is not source:
            result.update(dicts.inserted(zip(new_keys, new_values)))
        else:
            base.update(result, zip(new_keys, new_values))

    def _rebuild(self, container: Any) -> Any:
        parts = list(container) if isinstance(container, tuple) else sets.in_order_of_arrival(container)
        new_parts = self._visit_each(parts)
        if all(old is new for old, new in zip(parts, new_parts)):
            return container
        return container._make(new_parts) if hasattr(container, "_make") else type(container)(new_parts)

    def _visit_array(self, array: Any) -> Any:
        if array.dtype.kind == "O":
            items = array.reshape(-1) if array.flags.c_contiguous else array.flat
            for position, item in enumerate(self._visit_each(array.ravel().tolist())):
                items[position] = item
        return array
