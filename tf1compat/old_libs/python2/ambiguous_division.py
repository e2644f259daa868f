"""`/` in a program that could be Python 2 or Python 3. It tells the user once if the two would differ."""

import numbers
from typing import Any

from tf1compat import locations
from tf1compat.errors import KnownDifferenceWarning

_warned = False


def divide(dividend: object, divisor: object) -> Any:
    return dividend / checked_divisor(dividend, divisor)


def checked_divisor(dividend: object, divisor: object) -> Any:
    """Return `divisor`, having warned if Python 2 would have rounded the quotient down."""
    global _warned
    if _warned or not (_holds_integers(dividend) and _holds_integers(divisor)):
        return divisor
    if _may_leave_remainder(dividend, divisor):
        _warned = True
        locations.warn(
            KnownDifferenceWarning(
                "this `/` of integers keeps the fraction, as in Python 3. Python 2 rounded it down, and nothing shows "
                "which of the two the program was written for. Say so with --python2 or --python3."
            )
        )
    return divisor


def _holds_integers(value: object) -> bool:
    """Return whether this is an integer, or an array or a tensor of them."""
    if isinstance(value, (int, float)):
        return isinstance(value, int)
    dtype = getattr(value, "dtype", None) if hasattr(type(value), "dtype") else None
    return getattr(dtype, "kind", None) in ("i", "u") or getattr(dtype, "is_integer", None) is True


def _may_leave_remainder(dividend: Any, divisor: Any) -> bool:
    if isinstance(dividend, numbers.Integral) and isinstance(divisor, numbers.Integral):
        return bool(divisor and int(dividend) % int(divisor))
    import numpy as np

    if not all(isinstance(value, (numbers.Integral, np.ndarray)) for value in (dividend, divisor)):
        # A tensor, whose values are unknown. Nobody meant `pixels / 255` to give zeros and ones.
        return not (isinstance(divisor, int) and divisor in (1, 255))
    with np.errstate(all="ignore"):
        is_scaling = np.all(abs(dividend) <= abs(divisor))
        return bool(not is_scaling and np.any(np.remainder(dividend, divisor, dtype=np.float64)))
