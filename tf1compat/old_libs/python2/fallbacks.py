"""What becomes of Python 2 code in a program that is read as Python 3: it runs, with a warning."""

import builtins
import functools
import numbers
from typing import Any, Dict

from tf1compat import locations
from tf1compat.aliases import Function
from tf1compat.errors import KnownDifferenceWarning

_FUNCTIONS = ("cmp", "execfile", "raw_input", "reduce", "xrange")
_TYPES = {"basestring": str, "long": int, "unichr": chr, "unicode": str}
BUILTINS = frozenset({*_FUNCTIONS, *_TYPES})

_warned_of_division = False


def fallback_builtins() -> Dict[str, Any]:
    """Return Python 3's builtins, and those that only Python 2 has."""
    from tf1compat.old_libs.python2.runtime import python2_builtins

    old = python2_builtins()
    return {**vars(builtins), **_TYPES, **{name: _warning_first(name, old[name]) for name in _FUNCTIONS}}


def warn_of_python2(what: str) -> None:
    locations.warn(
        KnownDifferenceWarning(
            f"{what} is Python 2, but the program is being read as Python 3, where `/` does not floor integers. "
            "If the whole program is Python 2, run it with --python2."
        )
    )


def _warning_first(name: str, function: Function) -> Function:
    warn_once = functools.lru_cache(maxsize=None)(warn_of_python2)

    def fallback(*args: Any) -> Any:
        warn_once(name)
        return function(*args)

    return fallback


def divide(dividend: object, divisor: object) -> Any:
    """Carry out `/` in a program that could be either Python."""
    return dividend / checked_divisor(dividend, divisor)


def checked_divisor(dividend: object, divisor: object) -> Any:
    """Return `divisor`, having warned if Python 2 would have rounded the quotient down."""
    global _warned_of_division
    if _warned_of_division or not (_holds_integers(dividend) and _holds_integers(divisor)):
        return divisor
    if _may_leave_remainder(dividend, divisor):
        _warned_of_division = True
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
