"""NumPy functions as they were before NumPy 1.16 to 2.4 removed or tightened them."""

import functools
import sys
from typing import Any, Callable

import numpy as np

from tf1compat import locations
from tf1compat.errors import Tf1compatWarning

NINF, NZERO, PZERO = -np.inf, -0.0, 0.0


def alen(a: Any) -> int:
    return len(np.atleast_1d(a))


def asfarray(a: Any, dtype: Any = np.float64) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def asscalar(a: Any) -> Any:
    return a.item()


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


def msort(a: Any) -> Any:
    return np.sort(a, axis=0)


class _Casts:
    def __getitem__(self, dtype: Any) -> Callable[[Any], Any]:
        return functools.partial(np.array, dtype=dtype)


cast = _Casts()


def array(object: Any, dtype: Any = None, copy: Any = True, **options: Any) -> Any:
    """Rows of unequal length give an array of objects, and `copy=False` means "only if needed"."""
    if not copy and np.lib.NumpyVersion(np.__version__) >= "2.0.0":
        copy = None
    try:
        return np.array(object, dtype, copy=copy, **options)
    except ValueError as error:
        if dtype is not None or "inhomogeneous" not in str(error):
            raise
        return np.array(object, "O", **options)


def asarray(a: Any, dtype: Any = None, order: Any = None) -> Any:
    return a if type(a) is np.ndarray and dtype is None and order is None else array(a, dtype, False, order=order)


def shape(a: Any) -> Any:
    return np.shape(asarray(a) if isinstance(a, (list, tuple)) else a)


def save(file: Any, arr: Any, allow_pickle: bool = True, fix_imports: bool = True) -> None:
    np.save(file, asarray(arr), allow_pickle)


def load(file: Any, mmap_mode: Any = None, allow_pickle: Any = None, fix_imports: bool = True, **options: Any) -> Any:
    """Pickled arrays, the usual form of published weights, load without being asked for; with a warning."""
    options = {"encoding": "latin1", "fix_imports": fix_imports, **options}
    if allow_pickle is not None or hasattr(file, "read"):
        return np.load(file, mmap_mode, bool(allow_pickle), **options)
    try:
        return np.load(file, mmap_mode, False, **options)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
    locations.warn(Tf1compatWarning(f"{file} holds a pickle, which can run code; loading it as old NumPy did"))
    return np.load(file, mmap_mode, True, **options)


def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if sep:
        return np.fromstring(string, dtype, count, sep=sep)
    return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count).copy()


def reshape(a: Any, newshape: Any = None, order: Any = "C", shape: Any = None) -> Any:
    return np.reshape(a, shape if newshape is None else newshape, order)


def linspace(start: Any, stop: Any, num: Any = 50, *arguments: Any, **options: Any) -> Any:
    return np.linspace(start, stop, int(num), *arguments, **options)


def set_printoptions(*arguments: Any, **options: Any) -> None:
    if str(options.get("threshold")) == "nan":  # The old way to say "print everything".
        options["threshold"] = sys.maxsize
    np.set_printoptions(*arguments, **options)


def _taking_iterators(join: Any) -> Callable[..., Any]:
    def joined(*arguments: Any, **options: Any) -> Any:
        if arguments and not hasattr(arguments[0], "__getitem__"):
            arguments = (list(arguments[0]), *arguments[1:])
        return join(*arguments, **options)

    joined.__name__ = joined.__qualname__ = join.__name__
    return joined


dstack, hstack, stack, vstack = map(_taking_iterators, (np.dstack, np.hstack, np.stack, np.vstack))
