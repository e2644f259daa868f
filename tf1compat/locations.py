"""Finding the user's line among the frames of TensorFlow, its libraries and ourselves."""

import functools
import os
import sys
import sysconfig
import warnings
from typing import Any, Iterable, NamedTuple, Optional

# Packages that build graphs on the user's behalf. Their lines tell the user nothing.
MACHINERY = frozenset(
    {"tensorflow", "tensorflow_core", "tensorflow_estimator", "tf_keras", "keras", "tf_slim", "absl", "wrapt"}
)

_OWN_FOLDER = os.path.dirname(os.path.abspath(__file__)) + os.sep
_STDLIB_FOLDER = sysconfig.get_path("stdlib") + os.sep


class Location(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def installed_package(file: str) -> Optional[str]:
    """The top-level package that `file` belongs to, if it lies in a site-packages folder."""
    parts = file.split(os.sep)
    for index in reversed(range(len(parts) - 1)):
        if parts[index] in ("site-packages", "dist-packages"):
            return os.path.splitext(parts[index + 1])[0]
    return None


def is_standard_library(file: str) -> bool:
    return file.startswith(("<frozen ", _STDLIB_FOLDER)) and installed_package(file) is None


def is_own(file: str) -> bool:
    return file.startswith(_OWN_FOLDER)


@functools.lru_cache(maxsize=None)
def is_user_file(file: str) -> bool:
    if os.path.basename(file).startswith("__autograph_generated_file"):
        return False
    return not (is_own(file) or is_standard_library(file) or installed_package(file) in MACHINERY)


def caller() -> Optional[Location]:
    """The innermost line of user code on this thread's stack."""
    frame: Any = sys._getframe(1)
    while frame is not None:
        if is_user_file(frame.f_code.co_filename):
            return Location(frame.f_code.co_filename, frame.f_lineno)
        frame = frame.f_back
    return None


def innermost(stack: Iterable[Any]) -> Optional[Location]:
    """The innermost line of user code in a stored stack, outermost first, such as `op.traceback`."""
    for frame in reversed(list(stack)):
        if is_user_file(frame[0]):
            return Location(frame[0], frame[1])
    return None


_warned: dict = {}


def warn(warning: Warning, location: Optional[Location] = None) -> None:
    """Issue `warning` from the user's line; by default Python shows each text once per line."""
    file, line = location or caller() or Location("<unknown>", 0)
    warnings.warn_explicit(warning, type(warning), file, line, registry=_warned.setdefault(file, {}))
