"""Turning a fed value into the array that `Session.run` would feed."""

import functools
from typing import Any, Callable

import numpy as np

from tf1compat._tf import tf
from tf1compat._tf.sessions import BaseSession

_PLAIN = (np.ndarray, np.generic, list, tuple, float, int, bytes, str)


def fed_array(value: object, dtype: Any) -> np.ndarray:
    """Convert as old NumPy did, for which an array of one element could stand among numbers in a list."""
    try:
        return np.asarray(value, dtype)
    except ValueError as error:
        if not _is_about_mixed_list(error):
            raise
    return np.array(value, object).astype(dtype)


def accept_mixed_lists() -> None:
    """Make TensorFlow's own `run` take the lists that `fed_array` takes."""
    BaseSession.run = _converting_feeds(BaseSession.run)


def _converting_feeds(stock_run: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(stock_run)
    def run(
        self: Any, fetches: object, feed_dict: Any = None, options: object = None, run_metadata: object = None
    ) -> object:
        try:
            return stock_run(self, fetches, feed_dict, options, run_metadata)
        except ValueError as error:  # Feeds are converted before any op runs.
            if not _is_about_mixed_list(error):
                raise
        converted = dict(feed_dict)
        for key, value in feed_dict.items():
            if isinstance(key, (tf.Tensor, str)) and isinstance(value, (list, tuple)):
                converted[key] = np.array(value, object)
        return stock_run(self, fetches, converted, options, run_metadata)

    return run


def _is_about_mixed_list(error: ValueError) -> bool:
    return "inhomogeneous" in str(error)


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
            array = fed_array(value, self._dtype)
        except (TypeError, ValueError, OverflowError, NotImplementedError):
            raise Uncacheable from None
        if isinstance(value, int) and array.item() != value:  # An integer that the dtype cannot hold.
            raise Uncacheable
        return array
