"""Functions that now give another dtype, shape or value for the same arguments."""

from typing import Any, Callable, Optional, Tuple, Union

import numpy as np
from numpy import ndarray

Function = Callable[..., ndarray]


def in_double_precision(real: Function, a: ndarray, *arguments: object, **options: object) -> ndarray:
    """The Fourier transforms widened single precision."""
    a = np.asarray(a)
    if a.dtype.kind in "fc":
        a = a.astype(np.promote_types(a.dtype, np.float64), copy=False)
    return real(a, *arguments, **options)


def giving_floats(real: Function, x: Any, *arguments: object, **options: object) -> ndarray:
    """`floor` and its like turned integers into the narrowest float that holds them."""
    if not hasattr(x, "dtype") and isinstance(x, (int, list, tuple, range)):
        x = np.asarray(x)
    dtype = getattr(x, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biu":
        x = x.astype(np.promote_types(dtype, np.float16))
    return real(x, *arguments, **options)


def spaced(real: Function, start: Any, stop: Any, num: float = 50, *arguments: object, **options: object) -> ndarray:
    """The count could be a float, and float32 scalars as the ends gave float64."""
    return real(np.asanyarray(start) * 1.0, np.asanyarray(stop) * 1.0, int(num), *arguments, **options)


def linspace(
    real: Callable[..., Any],
    start: ndarray,
    stop: ndarray,
    num: float = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Optional[type] = None,
    axis: int = 0,
) -> Union[ndarray, Tuple[ndarray, float]]:
    """An integer dtype rounded towards zero, not down."""
    samples, step = real(start, stop, num, endpoint, True, None, axis)
    if dtype is not None:
        samples = samples.astype(dtype)
    return (samples, step) if retstep else samples


def percentile(real: Function, a: ndarray, *arguments: object, **options: object) -> ndarray:
    """Interpolating between two narrow integers did not overflow, and booleans were accepted."""
    values = np.asanyarray(a)
    interpolates = options.get("interpolation", options.get("method", "linear")) == "linear"
    if interpolates and values.dtype.kind in "bi":
        values = values.astype(np.float64)
    return real(values, *arguments, **options)


def round_scalar(real: Callable[..., np.floating], number: np.floating, ndigits: Optional[int] = None) -> np.floating:
    """The built-in `round` kept the type of a NumPy float."""
    return real(number, ndigits or 0)


def unique(
    real: Callable[..., Any],
    ar: ndarray,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Optional[int] = None,
) -> Union[ndarray, Tuple[ndarray, ...]]:
    """Each NaN counted as a value of its own, and the inverse was flat."""
    found = real(ar, return_index, return_inverse, return_counts, axis, equal_nan=False)
    return (found[0], *map(np.ravel, found[1:])) if return_inverse else found
