"""Telling the tensors among a function's arguments from the rest."""

import numbers

from tf1compat._tf import tf

_CONVERTIBLE = (numbers.Number, list, tuple, str, bytes, tf.Variable, tf.IndexedSlices)


def is_input(value: object) -> bool:
    """Return whether `value` stands for a tensor. The object or class of a method does not, nor does None."""
    if isinstance(value, type):
        return False
    return isinstance(value, _CONVERTIBLE) or tf.is_tensor(value) or hasattr(type(value), "__array__")
