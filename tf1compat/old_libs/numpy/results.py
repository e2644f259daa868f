"""Functions that now give another dtype, shape or value for the same arguments."""

from typing import Any, Callable, Optional, Tuple, Union

import numpy as np
from numpy import ndarray

from tf1compat.aliases import Function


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
