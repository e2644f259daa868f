"""`type`, `isinstance` and `issubclass`, which must answer in Python 2's types.

A string of ASCII may have been a `str` or a `unicode`, so it is an instance of both. Its `type` is `str`, and
`type(text) == unicode` is translated as `isinstance(text, unicode)`.
"""

from typing import Any, Callable, Dict

from tf1compat.old_libs.python2 import STAND_IN, built_in
from tf1compat.old_libs.python2.files import File
from tf1compat.old_libs.python2.formatting import unicode_
from tf1compat.source.python2.text import has_high_bytes, is_unicode


class BaseString(str):
    """The type `basestring`."""


class Unicode(str):
    """The type `unicode`. Calling it gives Python 3's `str`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        text = unicode_(*args, **kwargs)
        return text if cls is Unicode else super().__new__(cls, text)


_TESTS: Dict[type, Callable[[Any], bool]] = {
    str: lambda value: isinstance(value, bytes) or (isinstance(value, str) and not is_unicode(value)),
    Unicode: lambda value: isinstance(value, str) and not has_high_bytes(value),
    BaseString: lambda value: isinstance(value, (str, bytes)),
    int: lambda value: isinstance(value, int) or (type(value).__name__, type(value).__module__) == ("int64", "numpy"),
    File: lambda value: isinstance(value, File.CLASSES),
}


def type_(value: object) -> type:
    if isinstance(value, bytes):
        return str
    if type(value) is str and is_unicode(value):
        return Unicode
    return File if isinstance(value, File.CLASSES) else STAND_IN.get(type(value), type(value))


def isinstance_(value: object, classes: Any) -> bool:
    if isinstance(classes, tuple):
        return any(isinstance_(value, cls) for cls in classes)
    test = _TESTS.get(classes)
    return isinstance(value, built_in(classes)) if test is None else test(value)


def issubclass_(cls: type, classes: object) -> bool:
    if isinstance(classes, tuple):
        return any(issubclass_(cls, other) for other in classes)
    return issubclass(cls, str if classes is BaseString else built_in(classes))
