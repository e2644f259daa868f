"""Functions that now refuse arguments that they took, or read them otherwise."""

import sys
from typing import Callable, Optional, Tuple, Union

import numpy as np
from numpy import ndarray

Function = Callable[..., ndarray]


def array(real: Function, object: object, dtype: object = None, copy: object = True, **kwargs: object) -> ndarray:
    """Read `copy=False` as "only if needed"."""
    return real(object, dtype, copy=copy or None, **kwargs)


def delete(real: Function, arr: ndarray, obj: Union[int, slice, ndarray], axis: Optional[int] = None) -> ndarray:
    """Cast indices to integers, booleans too. In a list, ignore negative ones and those past the end."""
    if isinstance(obj, slice):
        return real(arr, obj, axis)
    indices = np.asarray(obj).astype(np.intp)
    if isinstance(obj, (int, np.integer)):
        return real(arr, int(indices), axis)
    length = np.size(arr, axis)
    return real(arr, indices[(indices >= 0) & (indices < length)], axis)


def expand_dims(real: Function, a: ndarray, axis: Union[int, Tuple[int, ...]]) -> ndarray:
    """Take an axis past the end for the last."""
    return real(a, min(axis, np.ndim(a)) if isinstance(axis, int) else axis)


def histogram(
    real: Callable[..., Tuple[ndarray, ndarray]],
    a: ndarray,
    bins: Union[int, str, ndarray] = 10,
    range: Optional[Tuple[float, float]] = None,
    normed: Optional[bool] = None,
    weights: Optional[ndarray] = None,
    density: Optional[bool] = None,
) -> Tuple[ndarray, ndarray]:
    """Take `normed`, which is not `density` for unequal bins. Let automatic bins of integers be narrower than 1."""
    if isinstance(bins, str) and np.asarray(a).dtype.kind in "iu":
        a = np.asarray(a, float)
    counts, edges = real(a, bins, range, weights=weights, density=density)
    if normed and density is None:
        return counts / (counts * np.diff(edges)).sum(), edges
    return counts, edges


def issubdtype(real: Callable[..., bool], arg1: Union[type, str, np.dtype], arg2: Union[type, str, np.dtype]) -> bool:
    """Let a second argument that is no NumPy class stand for its whole family, so that `float` takes in float32."""
    is_numpy_class = isinstance(arg2, type) and issubclass(arg2, np.generic)
    if is_numpy_class or isinstance(arg2, np.dtype):
        return real(arg1, arg2)
    return real(arg1, np.dtype(arg2).type.__mro__[1])


def reshape(real: Function, a: ndarray, newshape: object = None, order: str = "C", **kwargs: object) -> ndarray:
    return real(a, kwargs.pop("shape", newshape), order=order, **kwargs)


def set_printoptions(real: Callable[..., None], *args: object, **kwargs: object) -> None:
    if str(kwargs.get("threshold")) == "nan":  # The old way to say "print everything".
        kwargs["threshold"] = sys.maxsize
    real(*args, **kwargs)


def solve(real: Function, a: ndarray, b: ndarray) -> ndarray:
    """Take a `b` with one dimension fewer than `a` for a stack of vectors."""
    if np.ndim(b) == np.ndim(a) - 1 > 1:
        return real(a, np.asarray(b)[..., None])[..., 0]
    return real(a, b)
