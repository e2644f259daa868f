"""Python 2's `/`: it floors integers, and asks other objects for `__div__`."""

import numbers
import sys
from typing import Any

_NUMBERS = (int, float)


def divide(left: object, right: Any) -> Any:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return left // right if type(left) is type(right) is int else left / right
    if _are_integers(left, right):
        return left // right
    for operand, method, other in ((left, "__div__", right), (right, "__rdiv__", left)):
        if hasattr(type(operand), method):
            quotient = getattr(operand, method)(other)
            if quotient is not NotImplemented:
                return quotient
    return left / right


def divide_in_place(left: Any, right: object) -> Any:
    if _are_integers(left, right):
        left //= right
    elif hasattr(type(left), "__idiv__"):
        return left.__idiv__(right)
    elif hasattr(type(left), "__itruediv__"):
        left /= right
    else:
        return divide(left, right)
    return left


def numpy_divide(left: Any, right: Any, *args: Any, **kwargs: Any) -> Any:
    """Divide as `np.divide` did, which floored integers like `/`."""
    import numpy as np

    floors = _are_integers(*(value if hasattr(value, "dtype") else np.asarray(value) for value in (left, right)))
    floors = floors and np.dtype(kwargs.get("dtype") or int).kind in "biu"
    return (np.floor_divide if floors else np.true_divide)(left, right, *args, **kwargs)


def _are_integers(left: object, right: object) -> bool:
    """Return whether both are Python's or NumPy's integers. Tensors have `__div__`, and pandas never floored."""
    np = sys.modules.get("numpy")
    if np is None or not (isinstance(left, (np.ndarray, np.generic)) or isinstance(right, (np.ndarray, np.generic))):
        return isinstance(left, numbers.Integral) and isinstance(right, numbers.Integral)
    operands = [np.asarray(value) if isinstance(value, (list, tuple, range)) else value for value in (left, right)]
    if not all(isinstance(value, (np.ndarray, np.generic, int)) for value in operands):
        return False
    kind = np.result_type(*operands).kind  # That of uint64 and a signed integer is a float.
    if kind == "O":
        return all(isinstance(item, numbers.Integral) for value in operands for item in np.ravel(value))
    return kind in "biu"


class Dividing:
    """Stands for `owner` in `owner.name /= x` and `owner[key] /= x`, so that each part is evaluated once."""

    def __init__(self, owner: object) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> "_Dividend":
        return _Dividend(getattr(_owner(self), name))

    def __setattr__(self, name: str, value: object) -> None:
        setattr(_owner(self), name, value)

    def __getitem__(self, key: object) -> "_Dividend":
        return _Dividend(_owner(self)[key])

    def __setitem__(self, key: object, value: object) -> None:
        _owner(self)[key] = value


def _owner(dividing: Dividing) -> Any:
    return object.__getattribute__(dividing, "owner")


class _Dividend:
    def __init__(self, value: object) -> None:
        self._value = value

    def __itruediv__(self, divisor: object) -> Any:
        return divide_in_place(self._value, divisor)
