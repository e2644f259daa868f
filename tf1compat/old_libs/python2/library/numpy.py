"""NumPy's files and buffers as they were on Python 2, on top of what all old code gets."""

import collections.abc
from typing import IO, Any, Union

from tf1compat.aliases import Function
from tf1compat.old_libs.modules import PYTHON3
from tf1compat.old_libs.python2.files import binary_stream
from tf1compat.old_libs.python2.results import as_python2
from tf1compat.old_libs.python2.strings import as_comparable
from tf1compat.source.python2.text import Text, as_bytes


def _numpy(name: str) -> Function:
    """Return a NumPy function as other old code has it, even if the program has replaced it since."""
    return PYTHON3.unpatched(f"numpy.{name}")


def load(file: Union[Text, IO[Any]], *args: Any, **kwargs: Any) -> Any:
    kwargs.setdefault("encoding", "bytes")  # `as_python2` makes Python 2's strings of them.
    loaded = _numpy("load")(binary_stream(file), *args, **kwargs)
    if isinstance(loaded, collections.abc.Mapping) and hasattr(loaded, "zip"):
        loaded.__class__ = _archive_class(type(loaded))
        return loaded
    return as_comparable(as_python2(loaded))


def _archive_class(base: Any) -> type:
    class Archive(base):
        """An .npz file that converts each member as it is read."""

        def __getitem__(self, key: str) -> Any:
            return as_comparable(as_python2(super().__getitem__(key)))

    return Archive


def _saving(name: str) -> Function:
    return lambda file, *args, **kwargs: _numpy(name)(binary_stream(file), *args, **kwargs)


save, savez, savez_compressed = map(_saving, ("save", "savez", "savez_compressed"))


def fromstring(string: Text, *args: Any, **kwargs: Any) -> Any:
    return _numpy("fromstring")(as_bytes(string), *args, **kwargs)


def frombuffer(buffer: object, *args: Any, **kwargs: Any) -> Any:
    return _numpy("frombuffer")(as_bytes(buffer), *args, **kwargs)
