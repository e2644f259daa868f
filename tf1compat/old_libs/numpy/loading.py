"""`np.load`, which read pickled arrays without being asked until NumPy 1.16.3. Published weights have that form."""

import os
from typing import IO, Any, Optional, Union

import numpy as np

from tf1compat.aliases import Function
from tf1compat.old_libs.numpy.unpickling import unpickle_data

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
    return unpickle_data(stream, name, encoding)
