"""SciPy's numerical functions as they were in 1.2. One whose first parameter is `real` is a wrapper."""

import math
from typing import Any, Callable, Optional

import numpy as np
from numpy import ndarray

from tf1compat.aliases import Function


def betainc(real: Function, a: ndarray, b: ndarray, x: ndarray, *args: Any, **kwargs: Any) -> ndarray:
    """Give NaN where `a` or `b` is zero, as it still does where one is negative."""
    return real(*(np.subtract(value, np.equal(value, 0)) for value in (a, b)), x, *args, **kwargs)


def derivative(func: Function, x0: Any, dx: float = 1.0, n: int = 1, args: tuple = (), order: int = 3) -> Any:
    """Return the `n`-th derivative by central differences over `order` points."""
    if order <= n or order % 2 == 0:
        raise ValueError(f"order must be odd and greater than n, not {order}")
    offsets = np.arange(order) - order // 2
    # These weights are exact for every polynomial of a degree below `order`.
    weights = math.factorial(n) * np.linalg.inv(np.vander(offsets, increasing=True))[n]
    return sum(weight * func(x0 + offset * dx, *args) for weight, offset in zip(weights, offsets.tolist())) / dx**n


def simps(y: ndarray, x: Optional[ndarray] = None, dx: float = 1, axis: int = -1, even: str = "avg") -> ndarray:
    """Integrate by Simpson's rule. With an even number of points, the interval left over is a trapezoid.

    `even` says whether Simpson's rule gets the "first" or the "last" points, or whether both are averaged.
    """
    from scipy.integrate import simpson, trapezoid

    y = np.moveaxis(np.asarray(y), axis, -1)
    if x is not None:
        x = np.asarray(x) if np.ndim(x) == 1 else np.moveaxis(np.asarray(x), axis, -1)

    def integral(rule: Callable[..., ndarray], points: slice) -> ndarray:
        return rule(y[..., points], x=None if x is None else x[..., points], dx=dx)

    if y.shape[-1] % 2:
        return integral(simpson, slice(None))
    first = integral(simpson, slice(-1)) + integral(trapezoid, slice(-2, None))
    last = integral(simpson, slice(1, None)) + integral(trapezoid, slice(2))
    results = {"avg": (first + last) / 2, "first": first, "last": last}
    if even not in results:
        raise ValueError(f"even must be one of {list(results)}, not {even!r}")
    return results[even]


def mode(real: Function, a: ndarray, axis: Optional[int] = 0, nan_policy: str = "propagate") -> tuple:
    """Keep the axis, with length 1, and accept strings as values."""
    a = np.atleast_1d(a)
    if axis is None:
        a, axis = a.ravel(), 0
    if a.dtype.kind not in "OSUb":
        return real(a, axis, nan_policy, keepdims=True)
    values, codes = np.unique(a, return_inverse=True)
    found = real(codes.reshape(a.shape), axis, keepdims=True)
    return type(found)(values[found.mode], found.count)


def rankdata(real: Callable[..., ndarray], a: ndarray, method: str = "average", **kwargs: object) -> ndarray:
    """Give each NaN a rank of its own after all numbers, and return integers if ranks are always whole."""
    if kwargs:  # Only later versions take these.
        return real(a, method, **kwargs)
    ranks = real(a, method, nan_policy="omit")
    missing = np.isnan(ranks)
    last_rank = np.max(ranks[~missing], initial=0) if method == "dense" else np.sum(~missing)
    ranks[missing] = last_rank + 1 + np.arange(missing.sum())
    return ranks if method == "average" else ranks.astype(int)


def distance(real: Callable[..., float], u: ndarray, v: ndarray, *args: object, **kwargs: object) -> float:
    """Accept a row, a column or a number as a vector."""
    return real(np.atleast_1d(np.squeeze(np.asarray(u))), np.atleast_1d(np.squeeze(np.asarray(v))), *args, **kwargs)


def minimize(real: Function, fun: Callable[..., float], x0: ndarray, *args: object, **kwargs: object) -> Any:
    """Flatten the starting point."""
    return real(fun, np.ravel(x0), *args, **kwargs)
