"""NumPy and pandas as they were on Python 2, on top of what all old code gets."""

import collections
from typing import Any, Callable

from tf1compat.environment.modules import PYTHON3
from tf1compat.environment.python2.comparison import sorted_
from tf1compat.environment.python2.files import binary_side
from tf1compat.environment.python2.results import adopt
from tf1compat.environment.python2.strings import as_bytes, as_comparable


def _numpy(name: str) -> Callable[..., Any]:
    return getattr(PYTHON3.module("numpy"), name)


def load(file: Any, *arguments: Any, **options: Any) -> Any:
    loaded = _numpy("load")(binary_side(file), *arguments, **options)
    return as_comparable(adopt(loaded))


def _saving(name: str) -> Callable[..., Any]:
    return lambda file, *arguments, **options: _numpy(name)(binary_side(file), *arguments, **options)


save, savez, savez_compressed = map(_saving, ("save", "savez", "savez_compressed"))


def fromstring(string: Any, *arguments: Any, **options: Any) -> Any:
    return _numpy("fromstring")(as_bytes(string), *arguments, **options)


def frombuffer(buffer: Any, *arguments: Any, **options: Any) -> Any:
    return _numpy("frombuffer")(as_bytes(buffer), *arguments, **options)


def _reading(name: str) -> Callable[..., Any]:
    def read(*arguments: Any, **options: Any) -> Any:
        if "encoding" not in options:  # The cells were `str`.
            options.update(encoding="ascii", encoding_errors="surrogateescape")
        return getattr(PYTHON3.module("pandas"), name)(*arguments, **options)

    return read


read_csv, read_table = map(_reading, ("read_csv", "read_table"))


def with_sorted_keys(constructor: Callable[..., Any]) -> Callable[..., Any]:
    """`DataFrame` and `Series` sorted the keys of a dict, since it had no order of its own."""

    def in_order(data: Any) -> Any:
        if not isinstance(data, dict) or isinstance(data, collections.OrderedDict):
            return data
        return {key: data[key] for key in sorted_(data)}

    def construct(data: Any = None, *arguments: Any, **options: Any) -> Any:
        is_records = isinstance(data, list) and data and isinstance(data[0], dict)
        if is_records and not isinstance(data[0], collections.OrderedDict) and len(arguments) < 2:
            if constructor.__name__ == "DataFrame" and options.get("columns") is None:
                options["columns"] = sorted_({key for record in data for key in record})
        return constructor(in_order(data), *arguments, **options)

    return construct
