"""Telling the tensors among a function's arguments from the rest."""

import numbers
from typing import Any

from tf1compat._tf import tf

_CONVERTIBLE = (numbers.Number, list, tuple, str, bytes, tf.Variable, tf.IndexedSlices)


def is_input(value: Any) -> bool:
    """Whether `value` stands for a tensor, rather than being a method's object or class, say, or None."""
    if isinstance(value, type):
        return False
    return isinstance(value, _CONVERTIBLE) or tf.is_tensor(value) or hasattr(type(value), "__array__")
