"""The version that old code is told it runs on, and `tf.compat`'s ways to the API of each major version."""

import contextlib
import datetime
from typing import Iterator

from tf1compat import versions
from tf1compat.legacy.registry import provides, register
from tf1compat.name_tables import NameTable, moved

_NAMES = {
    **moved("", ".version", "VERSION __version__=VERSION version.VERSION=VERSION"),
    **moved("python.framework.versions", ".version", "VERSION __version__=VERSION"),
    "compat.v1": "tf",
    "compat.v2": "tensorflow:compat.v2",
}
register(NameTable(names=_NAMES, on_tf1=True))

#: That of 1.15, and then those of the open `forward_compatibility_horizon` blocks.
_horizons = [datetime.date(2019, 8, 21)]


@provides("compat.forward_compatible", "python.compat.compat.forward_compatible")
def forward_compatible(year: int, month: int, day: int) -> bool:
    """Return whether the ops that were planned for this date are in use."""
    return _horizons[-1] > datetime.date(year, month, day)


@provides("compat.forward_compatibility_horizon", "python.compat.compat.forward_compatibility_horizon")
@contextlib.contextmanager
def forward_compatibility_horizon(year: int, month: int, day: int) -> Iterator[None]:
    _horizons.append(datetime.date(year, month, day))
    try:
        yield
    finally:
        _horizons.pop()


def __getattr__(name: str) -> str:
    # Computed on each access, since the emulated version can change after this module is loaded.
    if name != "VERSION":
        raise AttributeError(name)
    return versions.current().release
