"""Turning a fed value into the array that `Session.run` would feed."""

from typing import Any

import numpy as np

_PLAIN = (np.ndarray, np.generic, list, tuple, float, int, bytes, str)


class Uncacheable(Exception):
    """This call must go TensorFlow's own way, which either handles it or raises the usual error."""


class Feed:
    """One fed tensor. A callable checks neither dtype nor shape, so that is done here."""

    __slots__ = ("_declared", "_dtype", "_fitting", "tensor")

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self._dtype = np.dtype(tensor.dtype.as_numpy_dtype)
        # The last array shape that fitted, and the tensor's shape then: `set_shape` can narrow it.
        self._fitting = self._declared = None

    def array(self, value: Any) -> np.ndarray:
        if type(value) is not np.ndarray or value.dtype is not self._dtype:
            value = self._converted(value)
        declared = self.tensor.shape
        if value.shape != self._fitting or declared is not self._declared:
            if not declared.is_compatible_with(value.shape):
                raise Uncacheable
            self._fitting, self._declared = value.shape, declared
        return value

    def _converted(self, value: Any) -> np.ndarray:
        if not isinstance(value, _PLAIN):
            raise Uncacheable
        try:
            array = np.asarray(value, self._dtype)
        except (TypeError, ValueError, OverflowError, NotImplementedError):
            raise Uncacheable from None
        if isinstance(value, int) and array.item() != value:  # An integer that the dtype cannot hold.
            raise Uncacheable
        return array
