"""The version that old code is told it runs on, and `tf.compat`'s ways to the API of each major version."""

from tf1compat import versions
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = {
    **moved("", ".version", "VERSION __version__=VERSION version.VERSION=VERSION"),
    **moved("python.framework.versions", ".version", "VERSION __version__=VERSION"),
    "compat.v1": "tf",
    "compat.v2": "tensorflow:compat.v2",
}
register(NameTable(names=_NAMES, on_tf1=True))


def __getattr__(name: str) -> str:
    # Computed on each access, since the emulated version can change after this module is loaded.
    if name != "VERSION":
        raise AttributeError(name)
    return versions.current().release
