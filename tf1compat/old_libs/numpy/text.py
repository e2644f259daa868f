"""Reading arrays from text and from bytes."""

import os
from typing import Callable, Iterable, Optional, Union

import numpy as np
from numpy import ndarray

Function = Callable[..., ndarray]

_UNIT_SEPARATOR = "\x1f"


def fromstring(
    real: Function, string: Union[str, bytes], dtype: type = float, count: int = -1, sep: str = ""
) -> ndarray:
    if sep:
        return real(string, dtype, count, sep=sep)
    return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count).copy()


def genfromtxt(real: Function, *args: object, unpack: bool = False, **kwargs: object) -> ndarray:
    """Read text as bytes, and let `unpack` only transpose, also where the columns have several dtypes."""
    table = real(*args, **{"encoding": "bytes", **kwargs})
    return table.T if unpack else table


def loadtxt(
    real: Function,
    fname: Union[str, os.PathLike, Iterable[Union[str, bytes]]],
    dtype: object = float,
    comments: Optional[str] = "#",
    delimiter: Union[str, bytes, None] = None,
    *args: object,
    encoding: Optional[str] = "bytes",
    **kwargs: object,
) -> ndarray:
    """Give bytes to converters, and accept a newline or several characters as the delimiter."""
    if isinstance(delimiter, bytes):
        delimiter = delimiter.decode("latin-1")
    if delimiter and (len(delimiter) > 1 or delimiter == "\n"):
        lines = _lines(fname, None if encoding == "bytes" else encoding)
        fname = [line.rstrip("\r\n").replace(delimiter, _UNIT_SEPARATOR) for line in lines]
        delimiter = _UNIT_SEPARATOR
    return real(fname, dtype, comments, delimiter, *args, encoding=encoding, **kwargs)


def _lines(source: Union[str, os.PathLike, Iterable[Union[str, bytes]]], encoding: Optional[str]) -> Iterable[str]:
    if isinstance(source, (str, os.PathLike)):
        with np.lib.npyio.DataSource().open(os.fspath(source), "rt", encoding) as file:  # It unpacks .gz and .bz2.
            return list(file)
    return [line.decode(encoding or "latin-1") if isinstance(line, bytes) else line for line in source]
