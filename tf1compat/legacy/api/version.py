"""The version that old code is told it runs on, and `tf.compat`'s ways to the API of each major version."""

from tf1compat import versions
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_VERSION_NAMES = (
    "__version__",
    "VERSION",
    "version.VERSION",
    "python.framework.versions.VERSION",
    "python.framework.versions.__version__",
)

register(
    NameTable(names=dict.fromkeys(_VERSION_NAMES, ".version:VERSION"), on_tf1=True),
    NameTable(names={"compat.v1": "tf", "compat.v2": "tensorflow:compat.v2"}, on_tf1=True),
)


def __getattr__(name: str) -> str:
    # Computed on each access, since the emulated version can change after this module is loaded.
    if name != "VERSION":
        raise AttributeError(name)
    return versions.current().release
