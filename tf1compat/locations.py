"""Finding the user's line among the frames of TensorFlow, its libraries and ourselves."""

import functools
import os
import re
import sys
import sysconfig
import warnings
from pathlib import Path
from typing import Any, Dict, Iterable, NamedTuple, Optional

# Packages that build graphs on the user's behalf. Their lines tell the user nothing.
MACHINERY = frozenset(
    {"tensorflow", "tensorflow_core", "tensorflow_estimator", "tf_keras", "keras", "tf_slim", "absl", "wrapt"}
)

_OWN_FOLDER = os.path.dirname(os.path.abspath(__file__)) + os.sep
_STDLIB_FOLDER = sysconfig.get_path("stdlib") + os.sep
_IN_SITE = re.compile(r"(?s).*[\\/](site|dist)-packages[\\/][^\\/]+")


class Location(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def installed_package(file: str) -> Optional[str]:
    """Return the top-level package that `file` belongs to, if an installer put it there."""
    root = installed_root(file)
    return root.name.partition(".")[0] if root else None


@functools.lru_cache(maxsize=None)
def installed_root(file: str) -> Optional[Path]:
    """Return the installed top-level package that holds `file`, or `file` if it is an installed module."""
    file = os.path.abspath(file)
    # This is asked of each of TensorFlow's thousands of modules, and `Path.parents` is slow.
    in_site = _IN_SITE.match(file)
    if in_site:
        return Path(in_site.group())
    candidates = [Path(file), *Path(file).parents]
    return next((root for root in candidates if root.name.partition(".")[0] in distributions_in(root.parent)), None)


@functools.lru_cache(maxsize=None)
def distributions_in(folder: Path) -> Dict[str, Path]:
    """Return the top-level names that an installer put into a folder, each with the folder of its metadata."""
    listings = list(folder.glob("*.dist-info/RECORD"))
    # `pip install -e` leaves an egg-info too, beside a project's own source.
    build_files = [top / name for top in (folder, folder.parent) for name in ("setup.py", "pyproject.toml")]
    if not any(map(os.path.exists, build_files)):
        listings += [*folder.glob("*.egg-info/top_level.txt"), *folder.glob("EGG-INFO/top_level.txt")]
    return {name: file.parent for file in listings for name in re.findall(r"(?m)^\w+", file.read_text("utf-8"))}


def is_standard_library(file: str) -> bool:
    return file.startswith(("<frozen ", _STDLIB_FOLDER)) and installed_package(file) is None


def is_own(file: str) -> bool:
    return file.startswith(_OWN_FOLDER)


@functools.lru_cache(maxsize=None)
def is_user_file(file: str) -> bool:
    if os.path.basename(file).startswith("__autograph_generated_file"):
        return False
    return not (is_own(file) or is_standard_library(file) or installed_package(file) in MACHINERY)


def is_project_file(file: str) -> bool:
    """Return whether `file` is the user's own, and no part of an installed library."""
    file = os.path.abspath(file)
    return is_user_file(file) and installed_package(file) is None


def caller() -> Optional[Location]:
    """Return the innermost line of user code on this thread's stack."""
    frame: Any = sys._getframe(1)
    while frame is not None:
        if is_user_file(frame.f_code.co_filename):
            return Location(frame.f_code.co_filename, frame.f_lineno)
        frame = frame.f_back
    return None


def calling_frame() -> Any:
    """Return the innermost frame on this thread's stack that is not ours, or None."""
    frame: Any = sys._getframe(1)
    while frame is not None and is_own(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def innermost(stack: Iterable[Any]) -> Optional[Location]:
    """Return the innermost line of user code in a stored stack, outermost first, such as `op.traceback`."""
    for frame in reversed(list(stack)):
        if is_user_file(frame[0]):
            return Location(frame[0], frame[1])
    return None


_warned: dict = {}


def warn(warning: Warning, location: Optional[Location] = None) -> None:
    """Issue `warning` from the user's line; by default Python shows each text once per line."""
    file, line = location or caller() or Location("<unknown>", 0)
    warnings.warn_explicit(warning, type(warning), file, line, registry=_warned.setdefault(file, {}))
