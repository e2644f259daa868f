"""Which old TensorFlow release is emulated, and the means to state how releases differ."""

import contextlib
import os
from dataclasses import dataclass
from typing import Callable, Iterator, List, NamedTuple, Optional, Union

from tf1compat.errors import UsageError

VARIABLE = "TF1COMPAT_EMULATE"

# The last patch release of each version, which is what `tf.__version__` reports.
RELEASES = (
    *("0.12.1", "1.0.1", "1.1.0", "1.2.1", "1.3.0", "1.4.1", "1.5.1", "1.6.0", "1.7.1"),
    *("1.8.0", "1.9.0", "1.10.1", "1.11.0", "1.12.3", "1.13.2", "1.14.0", "1.15.5"),
)
_MINOR_VERSIONS = [release.rpartition(".")[0] for release in RELEASES]


class Version(NamedTuple):
    major: int
    minor: int

    @classmethod
    def parse(cls, text: str) -> "Version":
        """Read "1.4" or "1.4.1". A float is refused, since 1.10 and 1.1 are the same float."""
        parts = text.split(".")[:2] if isinstance(text, str) else []
        if ".".join(parts) not in _MINOR_VERSIONS:
            raise UsageError(f"cannot emulate TensorFlow {text!r}: give a version from '0.12' to '1.15', as text")
        return cls(int(parts[0]), int(parts[1]))

    @property
    def release(self) -> str:
        return RELEASES[_MINOR_VERSIONS.index(str(self))]

    @property
    def previous(self) -> "Version":
        return VERSIONS[VERSIONS.index(self) - 1]

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


VERSIONS = tuple(map(Version.parse, RELEASES))
DEFAULT = Version(1, 15)

_current: Optional[Version] = None
_listeners: List[Callable[[], None]] = []


def current() -> Version:
    """Return the emulated version: the one selected, else the environment variable's, else 1.15."""
    global _current
    if _current is None:
        _current = Version.parse(os.environ.get(VARIABLE) or str(DEFAULT))
    return _current


def select(version: Union[str, Version]) -> None:
    global _current
    chosen = version if isinstance(version, Version) else Version.parse(version)
    if chosen != _current:
        _current = chosen
        for listener in _listeners:
            listener()


def on_select(listener: Callable[[], None]) -> None:
    """Call `listener` whenever the emulated version changes, so that it can drop what it cached."""
    _listeners.append(listener)


@contextlib.contextmanager
def emulating(version: Union[str, Version]) -> Iterator[None]:
    previous = current()
    select(version)
    try:
        yield
    finally:
        select(previous)


@dataclass(frozen=True)
class Change:
    """One difference between old releases: `what` has been true since version `since`."""

    since: str
    what: str

    @property
    def happened(self) -> bool:
        """Whether the emulated version already has this change."""
        return current() >= Version.parse(self.since)
