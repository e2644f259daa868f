"""NumPy 1's result types for the functions that `py_func` runs.

There a float32 array times a float64 scalar stayed float32, and a float32 scalar times a Python float
became float64. NumPy 2 reversed both, and `py_func` refuses a result that is not of the declared type.
"""

import functools
from typing import Any, Callable

import numpy as np

from tf1compat._tf import tf


def with_declared_types(py_func: Callable[..., Any]) -> Callable[..., Any]:
    if np.lib.NumpyVersion(np.__version__) < "2.0.0":
        return py_func

    @functools.wraps(py_func)
    def wrapper(func: Callable[..., Any], inp: Any, Tout: Any, *arguments: Any, **options: Any) -> Any:
        types = [tf.as_dtype(it) for it in (Tout if isinstance(Tout, (list, tuple)) else [Tout])]

        @functools.wraps(func)
        def casting(*arrays: Any) -> Any:
            results = func(*arrays)
            if isinstance(results, (list, tuple)):
                return [*map(_cast, results, types), *results[len(types) :]]
            return _cast(results, types[0]) if types else results

        return py_func(casting, inp, Tout, *arguments, **options)

    return wrapper


def _cast(result: Any, declared: Any) -> Any:
    """Only the width changes: a float where an integer was declared is still the error that it was."""
    if isinstance(result, (np.ndarray, np.generic)) and result.dtype.kind in "fciu":
        if np.dtype(declared.as_numpy_dtype).kind == result.dtype.kind:
            return result.astype(declared.as_numpy_dtype, copy=False)
    return result
