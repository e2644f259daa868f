"""The builtins of a Python 2 module. Each such module gets its own copy, so no other code sees them."""

import builtins
import decimal
import functools
import importlib
import itertools
import sys
from types import ModuleType
from typing import Any, Callable, Dict, List, Optional

from tf1compat.environment.python2 import division, files, imports, strings


def python2_builtins() -> Dict[str, Any]:
    return {**vars(builtins), **_BUILTINS}


def _listing(function: Callable[..., Any]) -> Callable[..., List[Any]]:
    return lambda *arguments: list(function(*arguments))


def _map(function: Optional[Callable[..., Any]], *iterables: Any) -> List[Any]:
    rows = itertools.zip_longest(*iterables)
    if function is None:
        return list(iterables[0] if len(iterables) == 1 else rows)
    return list(itertools.starmap(function, rows))


def _filter(function: Any, iterable: Any) -> Any:
    kept = list(filter(function, iterable))
    if isinstance(iterable, str):
        return "".join(kept)
    return tuple(kept) if isinstance(iterable, tuple) else kept


def _round(number: Any, ndigits: int = 0) -> float:
    """Always a float, and halves go away from zero."""
    exact = decimal.Decimal(float(number))
    if not exact.is_finite():
        return float(number)
    context = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(1).scaleb(-ndigits), context=context))


def _order(cmp: Any = None, key: Any = None, reverse: bool = False) -> Dict[str, Any]:
    if cmp is None:
        return {"key": key, "reverse": reverse}
    as_key = functools.cmp_to_key(cmp)
    return {"key": as_key if key is None else lambda item: as_key(key(item)), "reverse": reverse}


def _sorted(iterable: Any, *arguments: Any, **options: Any) -> List[Any]:
    return sorted(iterable, **_order(*arguments, **options))


def _sort_method(owner: Any) -> Any:
    if type(owner) is not list:
        return owner.sort
    return lambda *arguments, **options: owner.sort(**_order(*arguments, **options))


def _reload(module: ModuleType) -> ModuleType:
    # `reload(sys)` was only ever the way to get `setdefaultencoding` back.
    return module if module.__name__ == "sys" else importlib.reload(module)


def _execfile(path: str, globals: Any = None, locals: Any = None) -> None:
    from tf1compat.environment.python2.compilation import compile_python2

    if globals is None:
        globals, locals = sys._getframe(1).f_globals, sys._getframe(1).f_locals
    globals["__builtins__"] = python2_builtins()
    with open(path, "rb") as file:
        exec(compile_python2(file.read(), path), globals, locals)


_BUILTINS = {
    "__import__": imports.import_statement,
    "__python2_decode__": strings.decode_method,
    "__python2_divide__": division.divide,
    "__python2_divide_in_place__": division.divide_in_place,
    "__python2_dividing__": division.Dividing,
    "__python2_each_as_text__": strings.each_as_text,
    "__python2_sort__": _sort_method,
    "__python2_text__": strings.as_text,
    "__python2_to_format__": strings.to_format,
    "__python2_to_parse__": strings.to_parse,
    "StandardError": Exception,
    "apply": lambda function, arguments=(), options=None: function(*arguments, **(options or {})),
    "basestring": str,
    "cmp": lambda left, right: int(left > right) - int(left < right),
    "execfile": _execfile,
    "file": files.open_,
    "filter": _filter,
    "intern": sys.intern,
    "long": int,
    "map": _map,
    "open": files.open_,
    "print": strings.print_,
    "range": _listing(range),
    "raw_input": input,
    "reduce": functools.reduce,
    "reload": _reload,
    "round": _round,
    "sorted": _sorted,
    "unichr": chr,
    "xrange": range,
    "zip": _listing(zip),
}
