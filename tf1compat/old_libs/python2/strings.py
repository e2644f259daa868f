"""The operators and methods of Python 2's `str`, which is held as `source.python2.text` describes."""

import codecs
import operator
from typing import Any, Iterable, List

from tf1compat.source.python2.text import Text, as_bytes, as_text, from_bytes, has_high_bytes, is_unicode

_ESCAPE_CODECS = ("string_escape", "string-escape")


class _LookupKey(bytes):
    """Bytes that are being looked up. They find the same string whether it is held as `str` or as `bytes`."""

    def __hash__(self) -> int:
        return hash(as_text(self))

    def __eq__(self, other: object) -> bool:
        return as_text(self) == as_text(other)


def as_lookup_key(value: object) -> Any:
    """Wrap the first argument of a `get`, whose owner may have `str` keys or be a database that wants bytes."""
    return _LookupKey(value) if isinstance(value, bytes) else value


def as_comparable(value: Any) -> Any:
    """Convert bytes as `as_text` does, and an array of bytes too."""
    if isinstance(value, bytes):
        return value.decode("ascii", "surrogateescape")
    if type(value).__name__ == "ndarray" and value.dtype.kind == "S":
        import numpy as np

        return np.char.decode(value, "ascii", "surrogateescape")
    return value


def is_in(item: object, container: Any) -> bool:
    """Return `item in container`."""
    if isinstance(container, (dict, set, list, tuple)):
        return (_LookupKey(item) if isinstance(item, bytes) else item) in container
    return as_text(item) in as_comparable(container) if isinstance(item, (str, bytes)) else item in container


def add(left: object, right: Any) -> Any:
    """Return `left + right`, where one of them is likely to be a string."""
    if isinstance(left, (str, bytes)) and isinstance(right, (str, bytes)) and type(left) is not type(right):
        return join("", (left, right))
    return left + right


def add_in_place(left: object, right: object) -> Any:
    return add(left, right) if isinstance(left, (str, bytes)) else operator.iadd(left, right)


def character(code: int) -> str:
    """Return what Python 2's `chr` gave."""
    if not 0 <= code < 256:
        raise ValueError("chr() arg not in range(256)")
    return chr(code if code < 128 else 0xDC00 + int(code))


def ordinal(char: Text) -> int:
    """Return what Python 2's `ord` gave."""
    if isinstance(char, int):  # An item of a library's bytes.
        return char
    code = ord(char)
    return code - 0xDC00 if 0xDC80 <= code <= 0xDCFF else code


def encode(string: Text, encoding: str = "utf-8", errors: str = "strict") -> Text:
    """Encode a `unicode` or a `str`. A `str` is decoded first, as if UTF-8 had been made the default encoding."""
    if encoding in _ESCAPE_CODECS:
        return as_text(codecs.escape_encode(as_bytes(string))[0])
    if encoding in ("base64", "bz2", "hex", "zip", "zlib"):
        return from_bytes(codecs.encode(as_bytes(string), encoding))
    text = string if isinstance(string, str) and not has_high_bytes(string) else as_bytes(string).decode("utf-8")
    return from_bytes(text.encode(encoding, errors))


def decode(string: Text, encoding: str = "utf-8", errors: str = "strict") -> Text:
    """Decode a `str` or a `unicode`."""
    if encoding in _ESCAPE_CODECS:
        return from_bytes(codecs.escape_decode(as_bytes(string))[0])
    decoded = codecs.decode(as_bytes(string), encoding, errors)
    return from_bytes(decoded) if isinstance(decoded, bytes) else decoded


def join(separator: Text, parts: Iterable[Text]) -> Text:
    """Join parts that may be held as `str` or as bytes."""
    separator, parts = as_text(separator), list(parts)
    try:
        return separator.join(parts)
    except TypeError:
        joined = separator.join(map(as_text, parts))
    return joined if is_unicode(joined) else from_bytes(as_bytes(joined))


def splitlines(string: Text, keepends: bool = False) -> List[str]:
    """Split at line ends. A form feed and the like end a line only in a `unicode`."""
    if isinstance(string, str) and is_unicode(string):
        return string.splitlines(keepends)
    return [as_text(line) for line in as_bytes(string).splitlines(keepends)]


def translate(string: Text, table: object, deletechars: Text = "") -> str:
    """Translate a `str` by a string of 256 characters or None, or a `unicode` by a mapping."""
    if table is None or isinstance(table, (str, bytes)):
        return as_text(bytes.translate(as_bytes(string), as_bytes(table), as_bytes(deletechars)))
    return as_text(string).translate(table)


def maketrans(old: Text, new: Text) -> str:
    return as_text(bytes.maketrans(as_bytes(old), as_bytes(new)))
