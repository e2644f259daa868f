"""Python 2's `/`: it floors integers, and asks other objects for `__div__`."""

import numbers
from typing import Any


def divide(left: Any, right: Any) -> Any:
    if _is_integer(left) and _is_integer(right):
        return left // right
    for operand, method, other in ((left, "__div__", right), (right, "__rdiv__", left)):
        if hasattr(type(operand), method):
            quotient = getattr(operand, method)(other)
            if quotient is not NotImplemented:
                return quotient
    return left / right


def divide_in_place(left: Any, right: Any) -> Any:
    if _is_integer(left) and _is_integer(right):
        left //= right
    elif hasattr(type(left), "__idiv__"):
        return left.__idiv__(right)
    elif hasattr(type(left), "__itruediv__"):
        left /= right
    else:
        return divide(left, right)
    return left


def _is_integer(value: Any) -> bool:
    """Python's and NumPy's integers. Tensors have `__div__`, and their dtype has no `kind`."""
    return isinstance(value, numbers.Integral) or getattr(getattr(value, "dtype", None), "kind", "f") in "biu"


class Dividing:
    """Stands for `owner` in `owner.name /= x` and `owner[key] /= x`, so that each part is evaluated once."""

    def __init__(self, owner: Any) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> "_Dividend":
        return _Dividend(getattr(_owner(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_owner(self), name, value)

    def __getitem__(self, key: Any) -> "_Dividend":
        return _Dividend(_owner(self)[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _owner(self)[key] = value


def _owner(dividing: Dividing) -> Any:
    return object.__getattribute__(dividing, "owner")


class _Dividend:
    def __init__(self, value: Any) -> None:
        self._value = value

    def __itruediv__(self, divisor: Any) -> Any:
        return divide_in_place(self._value, divisor)
