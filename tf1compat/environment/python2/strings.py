"""Python 2's `str` was both text and bytes. Here it is text, and bytes become text where they are used as such.

Bytes that are not UTF-8 are kept as lone surrogates, so they come back unchanged when written or decoded.
"""

import functools
from typing import Any, Callable, Iterable, List

from tf1compat import locations
from tf1compat.errors import KnownDifferenceWarning

CODEC = {"encoding": "utf-8", "errors": "surrogateescape"}


def as_text(value: Any) -> Any:
    return value.decode(**CODEC) if isinstance(value, bytes) else value


def as_bytes(value: Any) -> Any:
    return value.encode(**CODEC) if isinstance(value, str) else value


def each_as_text(values: Iterable[Any]) -> List[Any]:
    return [as_text(value) for value in values]


def to_format(values: Any) -> Any:
    """The right side of `"..." % values`."""
    return tuple(each_as_text(values)) if isinstance(values, tuple) else as_text(values)


def to_parse(value: Any) -> Any:
    """The owner of a method such as `split`."""
    if not isinstance(value, bytes):
        return value
    _warn_once()
    return as_text(value)


@functools.lru_cache(maxsize=None)
def _warn_once() -> None:
    locations.warn(
        KnownDifferenceWarning(
            "these bytes are read as text from here on, as in Python 2. "
            "As keys of a dict or set, the pieces do not match keys that are still bytes."
        )
    )


def decode_method(owner: Any) -> Callable[..., Any]:
    return as_bytes(owner).decode


def print_(*values: Any, **options: Any) -> None:
    print(*each_as_text(values), **options)
