"""pandas as it was on Python 2."""

import collections
import functools
import sys
from typing import Any

from tf1compat.aliases import Function
from tf1compat.old_libs.python2.comparison import sorted_
from tf1compat.source.python2.text import as_byte_string, is_unicode


def _reading(name: str) -> Function:
    def read(*args: Any, **kwargs: Any) -> Any:
        pandas = sys.modules["pandas"]
        table = getattr(pandas.io.parsers, name)(*args, **kwargs)
        if isinstance(table, pandas.DataFrame) and not kwargs.get("encoding"):  # The cells were `str` then.
            for column, cells in table.items():
                if cells.dtype.kind == "O" and any(map(_is_unicode, cells)):
                    table[column] = pandas.Series(list(map(as_byte_string, cells)), table.index, object)
            if any(map(_is_unicode, table.columns)):
                table.columns = pandas.Index(list(map(as_byte_string, table.columns)), object)
        return table

    return read


read_csv, read_table = map(_reading, ("read_csv", "read_table"))


def _is_unicode(cell: object) -> bool:
    return isinstance(cell, str) and is_unicode(cell)


def is_pandas_class(value: object) -> bool:
    return isinstance(value, type) and value.__module__.partition(".")[0] == "pandas"


def with_sorted_keys(constructor: Function) -> Function:
    """Wrap `DataFrame` or `Series` so that it sorts the keys of a dict, as it did when dicts had no order."""

    def construct(data: Any = None, *args: Any, **kwargs: Any) -> Any:
        if _is_unordered(data) and kwargs.get("orient") != "index":
            data = {key: data[key] for key in sorted_(data)}
        elif constructor.__name__ == "DataFrame" and isinstance(data, list) and data and _is_unordered(data[0]):
            if len(args) < 2 and kwargs.get("columns") is None:
                kwargs["columns"] = sorted_({key for record in data for key in record})
        return constructor(data, *args, **kwargs)

    return construct


def _is_unordered(data: object) -> bool:
    return isinstance(data, dict) and not isinstance(data, collections.OrderedDict)


def _from_dict(owner: Any, name: str) -> object:
    return with_sorted_keys(owner.from_dict) if is_pandas_class(owner) else NotImplemented


def _to_csv(owner: Any, name: str) -> object:
    return functools.partial(owner.to_csv, errors="surrogateescape") if is_pandas_class(type(owner)) else NotImplemented


#: Rules for `attributes`.
RULES = {_from_dict: ["from_dict"], _to_csv: ["to_csv"]}
