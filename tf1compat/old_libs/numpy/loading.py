"""`np.load`, which read pickled arrays without being asked until NumPy 1.16.3. Published weights have that form.

Here it reads a pickle that holds only arrays, scalars and built-in containers, without running code from it.
A list of allowed names is not enough, because NumPy trusts the state that a pickle gives to a dtype or an array:
a wrong one makes it read raw bytes as pointers. So the pickle is first run on stand-ins that check each state.
"""

import collections
import functools
import io
import operator
import os
import pickle
from typing import IO, Any, Dict, Optional, Tuple, Union

import numpy as np

from tf1compat.aliases import Function
from tf1compat.errors import UsageError

_PATHS = (str, bytes, os.PathLike)


def load(
    real: Function,
    file: Union[str, os.PathLike, IO[bytes]],
    mmap_mode: Optional[str] = None,
    allow_pickle: Optional[bool] = None,
    fix_imports: bool = True,
    encoding: str = "latin1",
    **kwargs: object,
) -> Any:
    """Load as NumPy does. If the call does not say whether pickles are allowed, those that hold only data are."""
    start = 0 if isinstance(file, _PATHS) else file.tell()
    try:
        loaded = real(file, mmap_mode, bool(allow_pickle), fix_imports=fix_imports, encoding=encoding, **kwargs)
    except ValueError as error:
        if allow_pickle is not None or not _refuses_pickle(error):
            raise
    else:
        if allow_pickle is None and isinstance(loaded, np.lib.npyio.NpzFile):
            loaded.__class__ = _Archive
        return loaded
    if isinstance(file, _PATHS):
        with open(file, "rb") as stream:
            return _read_pickle(stream, os.fsdecode(file), encoding)
    file.seek(start)
    return _read_pickle(file, getattr(file, "name", "The file"), encoding)


class _Archive(np.lib.npyio.NpzFile):
    def __getitem__(self, key: str) -> Any:
        try:
            return super().__getitem__(key)
        except ValueError as error:
            if not _refuses_pickle(error):
                raise
        member = key if key in self.zip.namelist() else f"{key}.npy"
        with self.zip.open(member) as stream:
            name = f"{member} in {self.zip.filename or 'the archive'}"
            return _read_pickle(stream, name, self.pickle_kwargs["encoding"])  # type: ignore[index]


def _refuses_pickle(error: ValueError) -> bool:
    return "allow_pickle" in str(error)


def _read_pickle(stream: IO[bytes], name: str, encoding: str) -> object:
    """Read a .npy file of objects, or a bare pickle such as `ndarray.dump` writes."""
    start = stream.tell()
    is_npy = stream.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
    stream.seek(start)
    if is_npy:
        is_version_1 = np.lib.format.read_magic(stream) == (1, 0)
        (np.lib.format.read_array_header_1_0 if is_version_1 else np.lib.format.read_array_header_2_0)(stream)
    return _unpickle_data(stream, name, encoding)


def _unpickle_data(stream: IO[bytes], name: str, encoding: str) -> object:
    """Load the pickle at the position of `stream`, and leave `stream` at its end.

    Raises:
        UsageError: It holds something else, or is damaged. `name` stands for it in the message.
    """
    start = stream.tell()
    content = io.BytesIO(stream.read())  # One copy for both passes, whatever happens to the file meanwhile.
    try:
        _Unpickler(content, _STAND_INS, encoding).load()
        stream.seek(start + content.tell())
        content.seek(0)
        return _Unpickler(content, _CONSTRUCTORS, encoding).load()
    except _NotData as error:
        raise UsageError(
            f"{name} holds a pickle with {error}, and loading that could run code from the file. "
            "If you trust the file, pass allow_pickle=True to np.load."
        ) from None
    except (pickle.UnpicklingError, AttributeError, EOFError, LookupError, TypeError, ValueError) as error:
        raise UsageError(f"{name} is damaged, or is not a file that np.load reads: {error}") from None


class _NotData(Exception):
    """A pickle holds something other than data. The message names it."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: IO[bytes], allowed: Dict[str, object], encoding: str) -> None:
        super().__init__(stream, encoding=encoding)
        self._allowed = allowed

    def find_class(self, module: str, name: str) -> object:
        path = f"{module}.{name}".replace("__builtin__.", "builtins.").replace("numpy._core.", "numpy.core.")
        if path not in self._allowed:
            raise _NotData(f"{module}.{name}")
        return self._allowed[path]


class _DType:
    """Stands for a dtype without fields, and allows only the state that NumPy writes for it."""

    def __init__(self, code: str, *flags: object) -> None:
        self.real = _new_dtype(code)

    def __setstate__(self, state: tuple) -> None:
        subarray, names, fields, size, _, flags = state[2:8]
        has_flags = flags == self.real.flags if self.real.hasobject else flags in (0, self.real.flags)
        if (subarray, names, fields) != (None, None, None) or size not in (-1, self.real.itemsize) or not has_flags:
            raise _NotData("a structured or irregular dtype")


class _Array:
    """Stands for an array or a scalar, and allows only as many objects as its shape has room for."""

    def __init__(self, *args: object) -> None:
        pass

    def __setstate__(self, state: tuple) -> None:
        shape, dtype, _, items = state[-4:]
        if dtype.real.hasobject and len(items) != functools.reduce(operator.mul, shape, 1):
            raise ValueError("an array has not as many objects as its shape says")


def _new_dtype(code: object, *flags: object) -> np.dtype:
    if isinstance(code, bytes):
        code = code.decode()
    if not isinstance(code, str) or np.dtype(code).names:
        raise _NotData("a structured or irregular dtype")
    return np.dtype(code, copy=True)  # A copy, since the pickle goes on to set its byte order.


def _new_array(*args: object) -> np.ndarray:
    """Return an empty array, whose shape, dtype and contents the pickle goes on to set."""
    return np.empty(0)


def _new_scalar(dtype: np.dtype, data: Union[str, bytes]) -> np.generic:
    if not data:
        return dtype.type()
    return np.frombuffer(data.encode("latin-1") if isinstance(data, str) else data, dtype)[0]


def _array_from_buffer(data: bytes, dtype: np.dtype, shape: Tuple[int, ...], order: Any) -> np.ndarray:
    return np.frombuffer(bytearray(data), dtype).reshape(shape, order=order)


def _bytes_from_text(text: str, encoding: str) -> bytes:
    """Rebuild bytes, which Python 3 writes as Latin-1 text in protocol 2."""
    return text.encode("latin-1")


_CONSTRUCTORS: Dict[str, object] = {
    **{f"builtins.{cls.__name__}": cls for cls in (bytearray, bytes, complex, frozenset, range, set, slice)},
    "builtins.xrange": range,
    "collections.OrderedDict": collections.OrderedDict,
    "_codecs.encode": _bytes_from_text,
    "numpy.dtype": _new_dtype,
    "numpy.ndarray": None,  # It is only ever an argument of `_reconstruct`.
    "numpy.core.multiarray._reconstruct": _new_array,
    "numpy.core.multiarray.scalar": _new_scalar,
    "numpy.core.numeric._frombuffer": _array_from_buffer,
}
_STAND_INS: Dict[str, object] = {
    **_CONSTRUCTORS,
    "numpy.dtype": _DType,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _Array,
    "numpy.core.numeric._frombuffer": _Array,
}
