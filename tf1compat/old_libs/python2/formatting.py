"""Turning values into strings as Python 2 did: `str`, `repr`, `%`, `format` and `print`.

`str` gave 12 digits of a float. That matters beyond looks, since folders and checkpoints are named by their options.
"""

import contextlib
import numbers
import re
from typing import Any, Optional

from tf1compat.old_libs.python2 import files
from tf1compat.old_libs.python2.strings import decode
from tf1compat.source.python2.text import Text, as_text, as_unicode, is_unicode

_ESCAPED_SURROGATE = re.compile(r"\\udc([89a-f][0-9a-f])")
_SPEC_WITHOUT_TYPE = re.compile(r"(.?[<>=^])?[-+ ]?0?\d*,?")


def str_(*args: Any, **kwargs: Any) -> str:
    if len(args) != 1 or kwargs:  # Python 3's form, which code for both versions may use.
        return unicode_(*args, **kwargs)
    (value,) = args
    if isinstance(value, (str, bytes)):
        return str(as_text(value))
    if isinstance(value, bytearray):
        return as_text(bytes(value))
    if isinstance(value, float) and type(value).__str__ is float.__str__:
        return format(value, ".12")
    return _with_byte_escapes(str(value))


def unicode_(value: Any = "", *args: Any, **kwargs: Any) -> Any:
    if args or kwargs:
        return decode(value, *args, **kwargs)
    return as_unicode(value.__unicode__() if hasattr(type(value), "__unicode__") else str_(value))


def repr_(value: object) -> str:
    if isinstance(value, str) and is_unicode(value):
        return "u" + ascii(value)
    return _with_byte_escapes(repr(as_text(value)))


def _with_byte_escapes(text: str) -> str:
    """Show a byte above 127 as `\\xe9`, and not as the surrogate that holds it."""
    return _ESCAPED_SURROGATE.sub(r"\\x\1", text) if "\\udc" in text else text


class _Float(float):
    def __str__(self) -> str:
        return format(float(self), ".12")

    def __format__(self, spec: str) -> str:
        return format(float(self), spec + ".12" if _SPEC_WITHOUT_TYPE.fullmatch(spec) else spec)


class _Field:
    """An argument of `format` that has no format of its own. Python 2 applied the spec to its `str`."""

    def __init__(self, value: object) -> None:
        self.__value = value

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __str__(self) -> str:
        return str_(self.__value)

    def __repr__(self) -> str:
        return repr_(self.__value)

    def __getattr__(self, name: str) -> Any:
        return _as_field(getattr(self.__value, name))

    def __getitem__(self, key: object) -> Any:
        return _as_field(self.__value[key])  # type: ignore[index]


def _as_field(value: Any) -> Any:
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        return _Float(value)
    if isinstance(value, bytes):
        return as_text(value)
    has_no_format = type(value).__format__ is object.__format__ or (getattr(type(value), "ndim", None) and value.ndim)
    return _Field(value) if has_no_format else value


def format_(value: object, spec: str = "") -> str:
    return format(_as_field(value), spec)


def format_method(*args: Any, **keywords: Any) -> str:
    template, *values = args
    return as_text(template).format(*map(_as_field, values), **{name: _as_field(keywords[name]) for name in keywords})


def _as_operand(value: object) -> Any:
    return _Float(value) if type(value) is float else as_text(value)


class _Operands(dict):
    """The right side of `"%(name)s" % mapping`, which `"%s" % mapping` shows whole."""

    def __init__(self, mapping: dict) -> None:
        self._mapping = mapping

    def __missing__(self, key: str) -> Any:
        return _as_operand(self._mapping[key])

    def __repr__(self) -> str:
        return repr(self._mapping)


def modulo(left: object, right: Any) -> Any:
    """Return `left % right`."""
    if not isinstance(left, (str, bytes)):
        return left % right
    if isinstance(right, tuple):
        right = tuple(map(_as_operand, right))
    else:
        right = _Operands(right) if isinstance(right, dict) else _as_operand(right)
    return _with_byte_escapes(as_text(left) % right)


def print_function(*values: Any, sep: Optional[Text] = None, end: Optional[Text] = None, **kwargs: Any) -> None:
    file = kwargs.pop("file", None)
    print(*map(str_, values), sep=as_text(sep), end=as_text(end), file=files.Output(file), **kwargs)


def print_statement(*values: Any, end: str = "\n", file: object = None) -> None:
    """Print as the statement did. After a trailing comma `end` is a space, written only if more follows."""
    output = files.Output(file)
    for value in values:
        text = str_(value)
        owes_space = getattr(output.file, "softspace", False)
        output.write(" " + text if owes_space else text)
        ends_in_whitespace = isinstance(value, (str, bytes)) and text[-1:].isspace() and text[-1] != " "
        _set_softspace(output.file, not ends_in_whitespace)
    if end == "\n":
        output.write("\n")
        _set_softspace(output.file, False)


def _set_softspace(file: object, owes_space: bool) -> None:
    with contextlib.suppress(AttributeError, TypeError):
        file.softspace = owes_space  # type: ignore[attr-defined]
