"""Python 2's built-in functions, where they differ from Python 3's and no other module has them."""

import collections
import decimal
import functools
import importlib
import itertools
import operator
import sys
from types import ModuleType
from typing import Any, Callable, Iterable, Iterator, List, Optional

from tf1compat.old_libs.python2 import attributes, dicts, formatting, type_tests
from tf1compat.old_libs.python2.iteration import as_iterable
from tf1compat.old_libs.python2.library import frames
from tf1compat.source.python2.text import as_bytes, as_text


def callee(function: Any) -> Any:
    """What to call in place of a class that keeps its identity, since programs compare with it or pass it on."""
    if function is str:
        return formatting.str_
    if function is type:
        return _type
    if function is bytearray:
        return _bytearray
    if function is collections.OrderedDict:
        return _ordered_dict
    return frames.with_sorted_keys(function) if frames.is_pandas_class(function) else function


def _type(*arguments: Any) -> type:
    return type_tests.type_(*arguments) if len(arguments) == 1 else type(*arguments)


def _bytearray(source: Any = b"", *arguments: Any) -> bytearray:
    return bytearray(source, *arguments) if arguments else bytearray(as_bytes(source))


def _ordered_dict(*arguments: Any, **keywords: Any) -> collections.OrderedDict:
    """Keywords arrived in a dict, which did not keep their order."""
    return collections.OrderedDict(*arguments, **dicts.passed_on(keywords))


def iter_(source: Any, *sentinel: Any) -> Iterator[Any]:
    """A string as the sentinel must also end a loop that reads bytes, as in `iter(read_block, "")`."""
    if not sentinel:
        return iter(as_iterable(source))
    if not isinstance(sentinel[0], (str, bytes)):
        return iter(source, *sentinel)
    return itertools.takewhile(lambda item: as_text(item) != as_text(*sentinel), iter(source, object()))


def range_(*arguments: int) -> List[int]:
    return list(range(*arguments))


def zip_(*iterables: Iterable[Any]) -> List[tuple]:
    return list(zip(*map(as_iterable, iterables)))


def map_(function: Optional[Callable[..., Any]], *iterables: Iterable[Any]) -> List[Any]:
    if len(iterables) == 1:
        items = as_iterable(iterables[0])
        call = callee(function)
        return list(items) if function is None else [call(item) for item in items]
    rows = itertools.zip_longest(*map(as_iterable, iterables))
    return list(rows) if function is None else [function(*row) for row in rows]


def filter_(function: Optional[Callable[[Any], Any]], iterable: Any) -> Any:
    kept = list(filter(function, as_iterable(iterable)))
    if isinstance(iterable, (str, bytes)):
        return "".join(kept)
    return tuple(kept) if isinstance(iterable, tuple) else kept


def round_(number: Any, ndigits: int = 0) -> float:
    """Always a float, and halves go away from zero."""
    exact = decimal.Decimal(float(number))
    if not exact.is_finite():
        return float(number)
    context = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(1).scaleb(-operator.index(ndigits)), context=context))


def _plain_sum(iterable: Iterable[Any], start: Any = 0) -> Any:
    return functools.reduce(operator.add, iterable, start)


#: From Python 3.12 on, `sum` makes up for the rounding of floats.
sum_ = _plain_sum if sys.version_info >= (3, 12) else sum


def hasattr_(owner: object, name: str) -> bool:
    """Any error meant no, such as the KeyError of a dict whose items are its attributes."""
    name = as_text(name)
    if name == "__iter__" and isinstance(owner, (str, bytes)):  # That was how a list was told from a string.
        return False
    try:
        return hasattr(attributes.owner_of(owner, name) if name in attributes.NAMES else owner, name)
    except Exception:
        return False


def exception(kind: Any, value: Any = None, traceback: Any = None) -> BaseException:
    """What `raise kind, value, traceback` raised."""
    if isinstance(kind, BaseException) or isinstance(value, kind):
        error = kind if isinstance(kind, BaseException) else value
    else:
        error = kind() if value is None else kind(*value) if isinstance(value, tuple) else kind(value)
    return error if traceback is None else error.with_traceback(traceback)


def reload(module: ModuleType) -> ModuleType:
    # `reload(sys)` was only ever the way to get `setdefaultencoding` back.
    return module if module.__name__ == "sys" else importlib.reload(module)
