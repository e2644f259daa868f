"""The version that old code is told it runs on."""

from tf1compat import versions


def __getattr__(name: str) -> str:
    # Computed on each access, since the emulated version can change after this module is loaded.
    if name != "VERSION":
        raise AttributeError(name)
    return versions.current().release
