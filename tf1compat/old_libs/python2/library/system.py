"""Small parts of Python 2's standard library: its version, file names, and functions that gave floats."""

import collections
import glob as modern_glob
import math
import os
from typing import Any, Iterable, Iterator, List

from tf1compat.old_libs.python2.strings import join as join_strings
from tf1compat.old_libs.python2.strings import ordinal
from tf1compat.old_libs.python2.type_tests import BaseString
from tf1compat.source.python2.text import Text, as_byte_string, as_text

# Code that was written for both versions takes the branch that it took then.
_VersionInfo = collections.namedtuple("_VersionInfo", "major minor micro releaselevel serial")
version_info = _VersionInfo(2, 7, 18, "final", 0)
version = "2.7.18 (emulated by tf1compat)"
hexversion = 0x020712F0
NoneType = type(None)
PY2, PY3, string_types = True, False, (BaseString,)


def setdefaultencoding(encoding: str) -> None:
    """Do nothing, since strings are always converted as UTF-8."""


def join(words: Iterable[Text], sep: Text = " ") -> Text:
    return join_strings(sep, words)


def floor(number: float) -> float:
    number = float(number)
    return math.copysign(math.floor(number), number) if math.isfinite(number) else number


def ceil(number: float) -> float:
    return -floor(-float(number))


def listdir(path: Text) -> List[str]:
    return [as_byte_string(name) for name in os.listdir(as_text(path))]


def walk(top: Text, *args: Any, **kwargs: Any) -> Iterator[tuple]:
    for folder, folders, files in os.walk(as_text(top), *args, **kwargs):
        folders[:] = map(as_byte_string, folders)  # The caller may prune this very list.
        yield as_byte_string(folder), folders, [as_byte_string(name) for name in files]


def glob(pathname: Text) -> List[str]:
    return [as_byte_string(path) for path in modern_glob.glob(os.fsdecode(os.fsencode(pathname)))]


def iterbytes(string: Text) -> Iterator[int]:
    return map(ordinal, string)  # type: ignore[arg-type]


def indexbytes(string: Text, index: int = 0) -> int:
    return ordinal(string[index])  # type: ignore[arg-type]
