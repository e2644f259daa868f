"""Names that NumPy removed and that have no exact successor."""

import functools
from typing import Any, Callable

import numpy as np
from numpy import ndarray

from tf1compat.aliases import Function

NINF, NZERO, PZERO = -np.inf, -0.0, 0.0


def alen(a: ndarray) -> int:
    return len(np.atleast_1d(a))


def asfarray(a: ndarray, dtype: type = np.float64) -> ndarray:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def asscalar(a: ndarray) -> object:
    return a.item()


def in1d(ar1: ndarray, ar2: ndarray, assume_unique: bool = False, invert: bool = False) -> ndarray:
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


def inner1d(a: ndarray, b: ndarray) -> ndarray:
    return np.einsum("...i,...i", a, b)


def ptp_of(array: ndarray) -> Function:
    return functools.partial(np.ptp, array)


def itemset_of(array: ndarray) -> Function:
    return functools.partial(_itemset, array)


def _itemset(a: ndarray, *args: Any) -> None:
    """Set one item to the last argument. Before that comes a flat index, a tuple, or an index for each axis."""
    *index, value = args
    if len(index) > 1:
        a[tuple(index)] = value
    elif index and isinstance(index[0], tuple):
        a[index[0]] = value
    else:
        a.flat[index[0] if index else 0] = value


def msort(a: ndarray) -> ndarray:
    return np.sort(a, axis=0)


class _Casts:
    def __getitem__(self, dtype: type) -> Callable[[object], ndarray]:
        return functools.partial(np.array, dtype=dtype)


cast = _Casts()
