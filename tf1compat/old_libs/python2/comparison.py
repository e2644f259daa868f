"""Python 2's order of any two objects: None first, then numbers, then the rest by the names of their types."""

import builtins
import functools
import numbers
import operator
from typing import Any, Callable, Iterable, List, Optional

from tf1compat.aliases import Function
from tf1compat.old_libs.python2.ordering import as_iterable
from tf1compat.source.python2.text import as_bytes, is_unicode

Key = Optional[Callable[[Any], Any]]
Comparer = Optional[Callable[[Any, Any], int]]


def cmp(left: Any, right: object) -> int:
    if hasattr(type(left), "__cmp__"):
        outcome = left.__cmp__(right)
        if outcome is not NotImplemented:
            return int(outcome > 0) - int(outcome < 0)
    try:
        if left is right or left == right:
            return 0
        return -1 if left < right else 1
    except TypeError as error:
        _raise_unless_unordered(error)
    return _compare_unordered(left, right)


def _compare_unordered(left: Any, right: Any) -> int:
    """Compare what Python 3 refuses to."""
    if isinstance(left, (str, bytes)) and isinstance(right, (str, bytes)):
        return cmp(bytes(memoryview(as_bytes(left))), bytes(memoryview(as_bytes(right))))
    if any(isinstance(left, cls) and isinstance(right, cls) for cls in (list, tuple)):
        return next(filter(None, map(cmp, left, right)), 0) or cmp(len(left), len(right))
    if isinstance(left, dict) and isinstance(right, dict):
        return cmp(len(left), len(right)) or cmp(_first_difference(left, right), _first_difference(right, left))
    if getattr(left, "ndim", 0) or getattr(right, "ndim", 0):
        raise TypeError(f"tf1compat cannot order {type(left).__name__} and {type(right).__name__} as Python 2 did")
    return cmp(_rank(left), _rank(right)) or cmp(id(left), id(right))


def _first_difference(mapping: dict, other: dict) -> tuple:
    """Return the item with the smallest key among those that the other dict lacks."""
    differing = [key for key in mapping if key not in other or mapping[key] != other[key]]
    return (min_(differing), mapping[min_(differing)]) if differing else ()


def _rank(value: object) -> tuple:
    if value is None:
        return 0, ""
    if isinstance(value, numbers.Number):
        return 1, ""
    if isinstance(value, (str, bytes)):
        return 2, "unicode" if isinstance(value, str) and is_unicode(value) else "str"
    return 2, type(value).__name__


def _raise_unless_unordered(error: TypeError) -> None:
    if "not supported between instances" not in str(error):
        raise error


def _ordering(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compare(left: object, right: object) -> Any:
        try:
            return operation(left, right)
        except TypeError as error:
            _raise_unless_unordered(error)
        return operation(_compare_unordered(left, right), 0)

    return compare


less, less_or_equal = _ordering(operator.lt), _ordering(operator.le)
greater, greater_or_equal = _ordering(operator.gt), _ordering(operator.ge)


class Link:
    """An operand in a chain such as `a < b <= c`, which must still evaluate each operand once and stop early."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __lt__(self, other: "Link") -> Any:
        return less(self.value, other.value)

    def __le__(self, other: "Link") -> Any:
        return less_or_equal(self.value, other.value)

    def __gt__(self, other: "Link") -> Any:
        return greater(self.value, other.value)

    def __ge__(self, other: "Link") -> Any:
        return greater_or_equal(self.value, other.value)


def sorted_(iterable: Iterable[Any], cmp: Comparer = None, key: Key = None, reverse: bool = False) -> List[Any]:
    items = list(as_iterable(iterable))
    if cmp is not None:
        return sorted(items, key=_by_comparer(cmp, key), reverse=reverse)
    return _in_any_order(functools.partial(sorted, reverse=reverse), items, key)


def sort(items: List[Any], cmp: Comparer = None, key: Key = None, reverse: bool = False) -> None:
    items[:] = sorted_(items, cmp, key, reverse)


def _extreme(choose: Function) -> Function:
    def extreme(*args: Any, key: Key = None, **kwargs: Any) -> Any:
        items = list(as_iterable(args[0])) if len(args) == 1 else args
        return _in_any_order(functools.partial(choose, **kwargs) if kwargs else choose, items, key)

    return extreme


min_, max_ = _extreme(builtins.min), _extreme(builtins.max)


def _in_any_order(function: Function, items: Iterable[Any], key: Key) -> Any:
    """Call `sorted`, `min` or `max`, and again with Python 2's order if Python 3 has none for the items."""
    try:
        return function(items) if key is None else function(items, key=key)
    except TypeError as error:
        _raise_unless_unordered(error)
    return function(items, key=_by_comparer(cmp, key))


def _by_comparer(comparer: Callable[[Any, Any], int], key: Key) -> Callable[[Any], Any]:
    wrap = functools.cmp_to_key(comparer)
    return wrap if key is None else lambda item: wrap(key(item))
