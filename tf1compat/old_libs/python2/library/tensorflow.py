"""The places where strings pass between Python 2 code and TensorFlow, as rules for `attributes`.

TensorFlow gave and took Python 2's `str` there. Now it gives bytes, which equal no literal.
"""

import collections.abc
import functools
import sys
from types import CodeType, GeneratorType, ModuleType
from typing import Any, Iterator, Mapping

from tf1compat.aliases import Function, Nested
from tf1compat.old_libs.python2 import dicts, is_python2
from tf1compat.old_libs.python2.results import as_python2
from tf1compat.session import handlers
from tf1compat.source.python2.text import Text, as_byte_string, as_bytes, as_text, as_unicode, from_bytes

# AutoGraph compiles a function again from its source, as Python 3. That loses nothing if it used only these helpers.
_HARMLESS_HELPERS = frozenset(
    f"__python2_{name}__"
    for name in ("comparable", "greater", "greater_or_equal", "is_in", "iterable", "less", "less_or_equal", "text")
)


@functools.lru_cache(maxsize=None)
def adapt_tensorflow() -> None:
    """Patch TensorFlow to take the strings, dicts and functions of Python 2 code, which has imported it."""
    from tf1compat._tf import python2

    python2.accept_escaped_bytes()
    handlers.add(handlers.Priority.PYTHON2_STRINGS, _feed_strings_as_bytes)
    python2.track_as_dict(dicts.Dict)
    python2.hide_from_autograph(_depends_on_translation)


def _depends_on_translation(function: object) -> bool:
    if not is_python2(getattr(function, "__globals__", {})):
        return False
    return not _HARMLESS_HELPERS.issuperset(_helpers_used(function.__code__))  # type: ignore[attr-defined]


def _helpers_used(code: CodeType) -> Iterator[str]:
    yield from (name for name in code.co_names if name.startswith("__python2_"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _helpers_used(constant)


def _is_from_tensorflow(owner: object) -> bool:
    cls: Any = type(owner)
    return _has_tensorflow_base(cls)


@functools.lru_cache(maxsize=256)
def _has_tensorflow_base(cls: type) -> bool:
    return any(base.__module__.startswith(("tensorflow", "tf1compat.legacy")) for base in cls.__mro__)


def _as_bytes_throughout(value: object) -> Any:
    if isinstance(value, (list, tuple)):
        parts = [_as_bytes_throughout(part) for part in value]
        return value._make(parts) if hasattr(value, "_make") else type(value)(parts)
    if getattr(getattr(value, "dtype", None), "kind", None) in ("O", "U"):
        np = sys.modules["numpy"]
        return np.frompyfunc(as_bytes, 1, 1)(np.asarray(value, object))
    return as_bytes(value)


def _feed_strings_as_bytes(call: handlers.RunCall, proceed: handlers.Proceed) -> Nested:
    """Handle a `Session.run`. Only what is fed to strings is looked into, since a list of numbers may be very long."""
    if not isinstance(call.feed_dict, dict):
        return proceed(call)
    feed_dict = {
        key: _as_bytes_throughout(value) if _may_take_strings(key, value) else value
        for key, value in dict.items(call.feed_dict)
    }
    return proceed(call._replace(feed_dict=feed_dict))


def _may_take_strings(key: object, value: Any) -> bool:
    if type(value).__name__ == "ndarray":
        return value.dtype.kind in "OU"
    if hasattr(key, "dtype"):
        return key.dtype.name == "string"
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    return isinstance(value, (str, bytes)) or getattr(getattr(value, "dtype", None), "kind", None) in ("O", "U")


def _fetching_method(owner: object, name: str) -> object:
    """Convert what `run`, `eval` and the like return. That is done at the call, since libraries still expect bytes."""
    method = getattr(owner, name) if _is_from_tensorflow(owner) else None
    if not callable(method) or is_python2(getattr(method, "__globals__", {})):  # A subclass may have its own.
        return NotImplemented

    def fetch(*args: Any, **kwargs: Any) -> Any:
        result = method(*args, **kwargs)
        return map(as_python2, result) if isinstance(result, GeneratorType) else as_python2(result)

    return fetch


def _py_func(real: Function) -> Function:
    def py_func(func: Function, *args: Any, **kwargs: Any) -> Any:
        def call(*values: Any) -> Any:
            results = func(*map(as_python2, values))
            parts = results if isinstance(results, (list, tuple)) else [results]
            return _as_bytes_throughout(results) if any(_may_take_strings(None, part) for part in parts) else results

        return real(call, *args, **kwargs)

    return py_func


@functools.lru_cache(maxsize=None)
def _file_class(base: type) -> type:
    class GFile(base):
        """A file that reads and writes Python 2's `str` in every mode."""

        def __init__(self, name: Text, mode: str = "r") -> None:
            super().__init__(as_bytes(name), mode if "b" in mode else mode + "b")

        def readline(self) -> Any:
            return from_bytes(super().readline())

        def write(self, file_content: Text) -> None:
            super().write(as_bytes(file_content))

    return GFile


def _gfile_read(owner: Any, name: str) -> object:
    if not _is_from_tensorflow(owner) or not hasattr(owner, "readline"):
        return NotImplemented
    return lambda *args, **kwargs: as_python2(owner.read(*args, **kwargs))


#: For a name in one of TensorFlow's modules, a function from what it is to what Python 2 code gets.
_REPLACEMENTS: Mapping[str, Function] = {
    **dict.fromkeys(("numpy_function", "py_func"), _py_func),
    **dict.fromkeys(("FastGFile", "GFile", "Open"), _file_class),
    "as_bytes": lambda real: lambda string, *_: as_bytes(string),
    "as_str": lambda real: lambda string, *_: as_byte_string(as_text(string)),
    "as_text": lambda real: lambda string, *_: as_unicode(string),
    "tf_record_iterator": lambda real: lambda *args, **kwargs: map(from_bytes, real(*args, **kwargs)),
}


def _replaced_name(owner: object, name: str) -> object:
    is_tensorflow = isinstance(owner, ModuleType) and owner.__name__.startswith(("tensorflow", "tf1compat"))
    return _REPLACEMENTS[name](getattr(owner, name)) if is_tensorflow else NotImplemented


def _record_write(owner: Any, name: str) -> object:
    if "TFRecordWriter" not in type(owner).__name__:
        return NotImplemented
    return lambda record: owner.write(as_bytes(record))


def _parsing_method(owner: object, name: str) -> object:
    if not hasattr(owner, "DESCRIPTOR"):
        return NotImplemented
    return lambda serialized: getattr(owner, name)(as_bytes(serialized))


def _bytes_list(owner: object, name: str) -> object:
    if not isinstance(owner, ModuleType):
        return NotImplemented
    return lambda value=(): owner.BytesList(value=[as_bytes(string) for string in value])


class _Strings(collections.abc.MutableSequence):
    """The `value` of a `BytesList`."""

    def __init__(self, field: Any) -> None:
        self._field = field

    def __len__(self) -> int:
        return len(self._field)

    def __getitem__(self, index: Any) -> Any:
        return as_python2(self._field[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._field[index] = _as_bytes_throughout(value)

    def __delitem__(self, index: Any) -> None:
        del self._field[index]

    def __eq__(self, other: Any) -> bool:
        return list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def insert(self, index: int, value: Text) -> None:
        self._field.insert(index, as_bytes(value))


def _bytes_list_value(owner: Any, name: str) -> object:
    return _Strings(owner.value) if type(owner).__name__ == "BytesList" else NotImplemented


RULES = {
    _fetching_method: ["eval", "numpy", "partial_run", "predict", "run"],
    _replaced_name: list(_REPLACEMENTS),
    _gfile_read: ["read"],
    _record_write: ["write"],
    _parsing_method: ["FromString", "MergeFromString", "ParseFromString"],
    _bytes_list: ["BytesList"],
    _bytes_list_value: ["value"],
}
