"""The old meaning of `a[[rows, columns]]` and `a == []`, which `source.rewriting` makes code use."""

import sys
from typing import Any

#: A list of this length or more was always taken for an array.
_MAX_DIMENSIONS = 32


def with_old_operators(value: object) -> object:
    numpy = sys.modules.get("numpy")  # Importing it here would come before the program's thread settings.
    return _OldArray(value) if numpy and isinstance(value, numpy.ndarray) else value


class _OldArray:
    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, index: object) -> object:
        return self._array[_old_index(index)]

    def __setitem__(self, index: object, value: object) -> None:
        self._array[_old_index(index)] = value

    def __eq__(self, other: object) -> Any:
        try:
            return self._array == other
        except ValueError:  # The shapes do not broadcast.
            return False

    def __ne__(self, other: object) -> Any:
        try:
            return self._array != other
        except ValueError:
            return True


def _old_index(index: object) -> object:
    """Turn a short list that holds more than numbers or field names into a tuple, with one entry for each axis."""
    if isinstance(index, list) and len(index) < _MAX_DIMENSIONS:
        for_an_axis = (list, tuple, range, sys.modules["numpy"].ndarray, slice, type(None), type(...))
        if any(isinstance(entry, for_an_axis) for entry in index):
            return tuple(index)
    return index
