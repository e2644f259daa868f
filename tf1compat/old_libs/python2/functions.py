"""Python 2's built-in functions, where they differ from Python 3's and no other module has them."""

import collections
import decimal
import functools
import importlib
import itertools
import operator
import sys
from types import ModuleType, TracebackType
from typing import Any, Callable, Iterable, Iterator, List, Optional, SupportsFloat

from tf1compat.aliases import Function
from tf1compat.old_libs.python2 import attributes, dicts, formatting, type_tests
from tf1compat.old_libs.python2.library import pandas
from tf1compat.old_libs.python2.ordering import as_iterable
from tf1compat.source.python2.text import as_bytes, as_text


def callee(function: Any) -> Any:
    """Return what to call in place of a class that must keep its identity, since programs compare with it."""
    if function is str:
        return formatting.str_
    if function is type:
        return _type
    if function is bytearray:
        return _bytearray
    if function is collections.OrderedDict:
        return _ordered_dict
    return pandas.with_sorted_keys(function) if pandas.is_pandas_class(function) else function


def _type(*args: Any) -> type:
    return type_tests.type_(*args) if len(args) == 1 else type(*args)


def _bytearray(source: Any = b"", *args: Any) -> bytearray:
    return bytearray(source, *args) if args else bytearray(as_bytes(source))


def _ordered_dict(*args: Any, **keywords: Any) -> collections.OrderedDict:
    """Build an OrderedDict, with keywords in the order of the Python 2 dict in which they arrived."""
    return collections.OrderedDict(*args, **dicts.passed_on(keywords))


def iter_(source: Any, *sentinel: Any) -> Iterator[Any]:
    """Return an iterator. A string as the sentinel also ends a loop over bytes, as in `iter(read_block, "")`."""
    if not sentinel:
        return iter(as_iterable(source))
    if not isinstance(sentinel[0], (str, bytes)):
        return iter(source, *sentinel)
    return itertools.takewhile(lambda item: as_text(item) != as_text(*sentinel), iter(source, object()))


def range_(*args: int) -> List[int]:
    return list(range(*args))


def zip_(*iterables: Iterable[Any]) -> List[tuple]:
    return list(zip(*map(as_iterable, iterables)))


def map_(function: Optional[Function], *iterables: Iterable[Any]) -> List[Any]:
    if len(iterables) == 1:
        items = as_iterable(iterables[0])
        call = callee(function)
        return list(items) if function is None else [call(item) for item in items]
    rows = itertools.zip_longest(*map(as_iterable, iterables))
    return list(rows) if function is None else [function(*row) for row in rows]


def filter_(function: Optional[Callable[[Any], Any]], iterable: object) -> Any:
    kept = list(filter(function, as_iterable(iterable)))
    if isinstance(iterable, (str, bytes)):
        return "".join(kept)
    return tuple(kept) if isinstance(iterable, tuple) else kept


def round_(number: SupportsFloat, ndigits: int = 0) -> float:
    """Round to a float, with halves going away from zero."""
    exact = decimal.Decimal(float(number))
    if not exact.is_finite():
        return float(number)
    context = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(1).scaleb(-operator.index(ndigits)), context=context))


def _plain_sum(iterable: Iterable[Any], start: object = 0) -> object:
    return functools.reduce(operator.add, iterable, start)


#: From Python 3.12 on, `sum` makes up for the rounding of floats.
sum_ = _plain_sum if sys.version_info >= (3, 12) else sum


def hasattr_(owner: object, name: str) -> bool:
    """Test for an attribute. Any error means no, such as the KeyError of a dict whose items are its attributes."""
    name = as_text(name)
    if name == "__iter__" and isinstance(owner, (str, bytes)):  # That was how a list was told from a string.
        return False
    try:
        return hasattr(attributes.owner_of(owner, name) if name in attributes.NAMES else owner, name)
    except Exception:
        return False


def exception(error_type: Any, value: object = None, traceback: Optional[TracebackType] = None) -> BaseException:
    """Return what `raise error_type, value, traceback` raised."""
    if isinstance(error_type, BaseException):
        error = error_type
    elif isinstance(value, error_type):
        error = value
    elif isinstance(value, tuple):
        error = error_type(*value)
    else:
        error = error_type() if value is None else error_type(value)
    return error if traceback is None else error.with_traceback(traceback)


def reload(module: ModuleType) -> ModuleType:
    # `reload(sys)` was only ever the way to get `setdefaultencoding` back.
    return module if module.__name__ == "sys" else importlib.reload(module)
