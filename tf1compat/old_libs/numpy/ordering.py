"""The order in which sorting leaves equal elements, and partitioning leaves each side.

It decides top-k metrics and the numbering of vocabularies. NumPy now sorts the common dtypes with vector
instructions, in an order that depends on the processor. It still has the old algorithms for `longdouble`,
and their steps depend on comparisons alone, so widening the keys gives the old order.
"""

from typing import Any, Callable, Optional, Set

import numpy as np
from numpy import ndarray

from tf1compat import locations

#: If a port has put a set here, it gets the lines at which today's order was another.
places: Optional[Set[Optional[locations.Location]]] = None


def arg_ordering(real: Callable[..., ndarray], a: ndarray, *args: object, **kwargs: object) -> ndarray:
    """Call `argsort` or `argpartition`, as a function or as a method, on widened keys."""
    order = real(_widened(a), *args, **kwargs)
    if places is not None and not np.array_equal(order, real(a, *args, **kwargs)):
        places.add(locations.caller())
    return order


def partition(real: Callable[..., ndarray], a: ndarray, *args: object, **kwargs: object) -> ndarray:
    a = np.asanyarray(a)
    return real(_widened(a), *args, **kwargs).astype(a.dtype, copy=False)


def partition_in_place(real: Callable[..., None], a: ndarray, *args: object, **kwargs: object) -> None:
    keys = _widened(a)
    real(keys, *args, **kwargs)
    a[...] = keys


def _widened(keys: Any) -> Any:
    if isinstance(keys, (list, tuple)):
        keys = np.asarray(keys)
    dtype = getattr(keys, "dtype", None)  # A pandas Series keeps its index through `astype`.
    if not isinstance(dtype, np.dtype) or dtype.kind not in "iuf":
        return keys
    widened = keys.astype(np.longdouble)
    # Where longdouble is only a double, it cannot tell the largest integers apart.
    is_exact = dtype.kind == "f" or np.array_equal(widened.astype(dtype), keys)
    return widened if is_exact else keys
