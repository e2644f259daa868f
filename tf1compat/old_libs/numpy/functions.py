"""Wrappers of the functions that now refuse or misread old arguments, or give another dtype, shape or value."""

import os
import sys
from typing import Any, Callable, Iterable, Optional, Tuple, Union

import numpy as np
from numpy import ndarray

from tf1compat.aliases import Function

_UNIT_SEPARATOR = "\x1f"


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


def in_double_precision(real: Function, a: ndarray, *args: object, **kwargs: object) -> ndarray:
    """Widen single precision before a Fourier transform."""
    a = np.asarray(a)
    if a.dtype.kind in "fc":
        a = a.astype(np.promote_types(a.dtype, np.float64), copy=False)
    return real(a, *args, **kwargs)


def giving_floats(real: Function, x: Any, *args: object, **kwargs: object) -> ndarray:
    """Turn integers into the narrowest float that holds them, before `floor` or its like."""
    if not hasattr(x, "dtype") and isinstance(x, (int, list, tuple, range)):
        x = np.asarray(x)
    dtype = getattr(x, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biu":
        x = x.astype(np.promote_types(dtype, np.float16))
    return real(x, *args, **kwargs)


def spaced(
    real: Function,
    start: Union[float, ndarray],
    stop: Union[float, ndarray],
    num: float = 50,
    *args: object,
    **kwargs: object,
) -> ndarray:
    """Accept a float as the count, and give float64 for ends that are float32 scalars."""
    return real(np.asanyarray(start) * 1.0, np.asanyarray(stop) * 1.0, int(num), *args, **kwargs)


def linspace(
    real: Function,
    start: ndarray,
    stop: ndarray,
    num: float = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Optional[type] = None,
    axis: int = 0,
) -> Union[ndarray, Tuple[ndarray, float]]:
    """Round towards zero, not down, for an integer dtype."""
    samples, step = real(start, stop, num, endpoint, True, None, axis)
    if dtype is not None:
        samples = samples.astype(dtype)
    return (samples, step) if retstep else samples


def percentile(real: Function, a: ndarray, *args: object, **kwargs: object) -> ndarray:
    """Accept booleans, and interpolate between narrow integers without overflow."""
    values = np.asanyarray(a)
    interpolates = kwargs.get("interpolation", kwargs.get("method", "linear")) == "linear"
    if interpolates and values.dtype.kind in "bi":
        values = values.astype(np.float64)
    return real(values, *args, **kwargs)


def round_scalar(real: Callable[..., np.floating], number: np.floating, ndigits: Optional[int] = None) -> np.floating:
    """Keep the type of a NumPy float in the built-in `round`."""
    return real(number, ndigits or 0)


def unique(
    real: Function,
    ar: ndarray,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Optional[int] = None,
) -> Union[ndarray, Tuple[ndarray, ...]]:
    """Count each NaN as a value of its own, and return a flat inverse."""
    found = real(ar, return_index, return_inverse, return_counts, axis, equal_nan=False)
    return (found[0], *map(np.ravel, found[1:])) if return_inverse else found


def fromstring(
    real: Function, string: Union[str, bytes], dtype: type = float, count: int = -1, sep: str = ""
) -> ndarray:
    if sep:
        return real(string, dtype, count, sep=sep)
    return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count).copy()


def genfromtxt(real: Function, *args: object, unpack: bool = False, **kwargs: object) -> ndarray:
    """Read text as bytes, and let `unpack` only transpose, also where the columns have several dtypes."""
    table = real(*args, **{"encoding": "bytes", **kwargs})
    return table.T if unpack else table


def loadtxt(
    real: Function,
    fname: Union[str, os.PathLike, Iterable[Union[str, bytes]]],
    dtype: object = float,
    comments: Optional[str] = "#",
    delimiter: Union[str, bytes, None] = None,
    *args: object,
    encoding: Optional[str] = "bytes",
    **kwargs: object,
) -> ndarray:
    """Give bytes to converters, and accept a newline or several characters as the delimiter."""
    if isinstance(delimiter, bytes):
        delimiter = delimiter.decode("latin-1")
    if delimiter and (len(delimiter) > 1 or delimiter == "\n"):
        lines = _lines(fname, None if encoding == "bytes" else encoding)
        fname = [line.rstrip("\r\n").replace(delimiter, _UNIT_SEPARATOR) for line in lines]
        delimiter = _UNIT_SEPARATOR
    return real(fname, dtype, comments, delimiter, *args, encoding=encoding, **kwargs)


def _lines(source: Union[str, os.PathLike, Iterable[Union[str, bytes]]], encoding: Optional[str]) -> Iterable[str]:
    if isinstance(source, (str, os.PathLike)):
        with np.lib.npyio.DataSource().open(os.fspath(source), "rt", encoding) as file:  # It unpacks .gz and .bz2.
            return list(file)
    return [line.decode(encoding or "latin-1") if isinstance(line, bytes) else line for line in source]
