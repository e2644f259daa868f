"""NumPy's files and buffers as they were on Python 2, on top of what all old code gets."""

import collections.abc
from typing import Any, Callable

from tf1compat.old_libs.modules import PYTHON3
from tf1compat.old_libs.python2.files import binary_side
from tf1compat.old_libs.python2.results import adopt
from tf1compat.old_libs.python2.strings import as_comparable
from tf1compat.source.python2.text import as_bytes


def _numpy(name: str) -> Callable[..., Any]:
    """The function as other old code has it. The program may have put a wrapper of ours in its place since."""
    return PYTHON3.unpatched(f"numpy.{name}")


def load(file: Any, *arguments: Any, **options: Any) -> Any:
    options.setdefault("encoding", "bytes")  # `adopt` makes Python 2's strings of them.
    loaded = _numpy("load")(binary_side(file), *arguments, **options)
    if isinstance(loaded, collections.abc.Mapping) and hasattr(loaded, "zip"):
        loaded.__class__ = _archive_class(type(loaded))
        return loaded
    return as_comparable(adopt(loaded))


def _archive_class(base: Any) -> type:
    class Archive(base):
        """The members of an .npz file are read when they are asked for."""

        def __getitem__(self, key: str) -> Any:
            return as_comparable(adopt(super().__getitem__(key)))

    return Archive


def _saving(name: str) -> Callable[..., Any]:
    return lambda file, *arguments, **options: _numpy(name)(binary_side(file), *arguments, **options)


save, savez, savez_compressed = map(_saving, ("save", "savez", "savez_compressed"))


def fromstring(string: Any, *arguments: Any, **options: Any) -> Any:
    return _numpy("fromstring")(as_bytes(string), *arguments, **options)


def frombuffer(buffer: Any, *arguments: Any, **options: Any) -> Any:
    return _numpy("frombuffer")(as_bytes(buffer), *arguments, **options)
