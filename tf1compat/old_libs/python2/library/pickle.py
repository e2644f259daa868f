"""`pickle` and `cPickle`, which took files opened as text, and whose strings are bytes of any value."""

import codecs
import io
import pickle
from typing import IO, Any, Optional, Tuple

from tf1compat.old_libs.python2 import STAND_IN
from tf1compat.old_libs.python2.files import binary_stream
from tf1compat.old_libs.python2.results import Latin1, as_python2
from tf1compat.source.python2.text import Text, as_bytes, as_text


def _decode(data: Any, errors: str = "strict") -> Tuple[str, int]:
    """Mark the strings that `as_python2` must still convert. Python would drop the mark from a single character."""
    data = bytes(data)
    is_final = data.isascii() or (len(data) == 1 and errors == "strict")
    return as_text(data) if is_final else Latin1(data, "latin-1"), len(data)


_CODEC = "tf1compat_pickled_str"
codecs.register(lambda name: codecs.CodecInfo(codecs.latin_1_encode, _decode) if name == _CODEC else None)


class Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[Any], *, errors: str = "strict", **python3_options: Any) -> None:
        self._file = binary_stream(file)
        super().__init__(self._file, encoding=_CODEC, errors=errors)

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if name == "scalar" and module.startswith("numpy"):  # Its data may be a single byte.
            return lambda dtype, data: found(dtype, as_bytes(data) if type(data) is str else data)
        return STAND_IN.get(found, found) if isinstance(found, type) else found

    def load(self) -> Any:
        start = self._file.tell() if getattr(self._file, "seekable", bool)() else None
        try:
            return as_python2(super().load())
        except ValueError as error:
            if start is None or "latin1" not in str(error):
                raise
        # One of the single characters was the data of an array.
        self._file.seek(start)
        return as_python2(pickle.Unpickler.load(Unpickler(self._file, errors="replace")))


def load(file: IO[Any], **python3_options: Any) -> Any:
    return Unpickler(file).load()


def loads(data: Text, **python3_options: Any) -> Any:
    return load(io.BytesIO(as_bytes(data)))


def dump(obj: object, file: IO[Any], protocol: Optional[int] = None) -> None:
    pickle.dump(obj, binary_stream(file), protocol)


def __getattr__(name: str) -> Any:
    """Take all other names from `pickle`, since this module also stands for `six.moves.cPickle`."""
    return getattr(pickle, name)
