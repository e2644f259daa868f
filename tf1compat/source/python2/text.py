"""How Python 2's `str`, which was a sequence of bytes and served as text too, is held and converted.

Here it is a `str` with one character for each byte: ASCII as it is, and the bytes above 127 as the lone surrogates
of `surrogateescape`. So it has the old length and order, equals a `unicode` only if both are ASCII, and names the
right file.

Binary data stays `bytes`, because that is what libraries want. Translated code converts bytes wherever they meet a
string: in comparisons, as keys, in loops, in sums, in formats and in the methods of strings.
"""

import re
from typing import Any, Union

Text = Union[str, bytes]

_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def from_bytes(data: bytes) -> Text:
    """Return the Python 2 `str` with these bytes. It is held as `bytes` if it begins like binary data."""
    return data if _CONTROL_BYTE.search(data, 0, 1024) else data.decode("ascii", "surrogateescape")


def as_text(value: object) -> Any:
    """Turn bytes into the same Python 2 `str`, held as `str`. Other values pass."""
    return value.decode("ascii", "surrogateescape") if isinstance(value, bytes) else value


def as_bytes(value: object) -> Any:
    """Turn a Python 2 `str` into its bytes, and a `unicode` into UTF-8. Other values pass."""
    return value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value


def as_unicode(value: object) -> Any:
    """Decode a Python 2 `str` as UTF-8, for a library that wants real text. Other values pass."""
    if isinstance(value, bytes) or (isinstance(value, str) and has_high_bytes(value)):
        return as_bytes(value).decode("utf-8", "surrogateescape")
    return value


def as_byte_string(value: object) -> Any:
    """Turn a library's text into the `str` of UTF-8 that the library gave in Python 2. Other values pass."""
    return as_text(as_bytes(value)) if isinstance(value, str) and not value.isascii() else value


def has_high_bytes(text: str) -> bool:
    """Return whether this is certainly a Python 2 `str`. One of ASCII cannot be told from a `unicode`."""
    return not text.isascii() and _ESCAPED_BYTE.search(text) is not None


def is_unicode(text: str) -> bool:
    """Return whether this is certainly a `unicode`."""
    return not text.isascii() and _ESCAPED_BYTE.search(text) is None
