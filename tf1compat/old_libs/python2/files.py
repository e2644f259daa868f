"""Python 2's files, which read and wrote the same strings whether or not they were opened with "b"."""

import codecs
import io
import os
import sys
from typing import IO, Any, Iterable, Optional, Union

from tf1compat.source.python2.text import (
    Text,
    as_byte_string,
    as_bytes,
    as_text,
    as_unicode,
    from_bytes,
    has_high_bytes,
    is_unicode,
)

_BINARY_STREAMS = (io.BufferedIOBase, io.RawIOBase)


class _TextFile(io.TextIOWrapper):
    def read(self, size: Optional[int] = -1) -> Any:
        """Read text, or bytes for binary data such as an image or a graph, as libraries want it."""
        text = super().read(size)
        return from_bytes(as_bytes(text)) if size is None or size < 0 else text

    def write(self, data: object) -> int:
        return super().write(as_byte_string(as_text(data)))

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        """Seek from anywhere, which is possible because each character is one byte."""
        return super().seek(offset + super().seek(0, whence) if whence else offset)


class _TakesStrings:
    """Lets a binary file serve the libraries that write text, such as `json`, or loop over lines, such as `csv`."""

    def write(self, data: object) -> int:
        return super().write(as_bytes(data))  # type: ignore[misc]

    def __next__(self) -> Any:
        return from_bytes(super().__next__())  # type: ignore[misc]


class _Reader(_TakesStrings, io.BufferedReader):
    pass


class _Writer(_TakesStrings, io.BufferedWriter):
    pass


class _ReaderAndWriter(_TakesStrings, io.BufferedRandom):
    pass


class _Unbuffered(_TakesStrings, io.FileIO):
    pass


class StringIO(_TakesStrings, io.BytesIO):
    """A buffer of bytes, as for an encoded image. Once it is given a `unicode`, that is what it gives back."""

    holds_unicode = False

    def __init__(self, initial: Text = b"") -> None:
        super().__init__()
        self.write(initial)
        self.seek(0)

    def write(self, data: object) -> int:
        self.holds_unicode |= isinstance(data, str) and is_unicode(data)
        return super().write(data)

    def __next__(self) -> Any:
        return as_read(self, super().__next__())

    def getvalue(self) -> Any:
        return as_read(self, super().getvalue())


class File:
    """The type `file`: calling it opens one, and `type_tests` takes every real file for one."""

    CLASSES = (io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.FileIO)

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return open_(*args, **kwargs)


def open_(name: Union[Text, int], mode: str = "r", buffering: int = -1, **python3_options: Any) -> IO[Any]:
    if python3_options:  # Code for both versions may give an encoding.
        return open(name, mode, buffering, **python3_options)
    action = next((letter for letter in mode if letter in "rwa"), "r") + ("+" if "+" in mode else "")
    if "b" in mode and "U" not in mode and buffering == 0:
        return _Unbuffered(name, action)
    buffered = _ReaderAndWriter if "+" in mode else _Reader if action == "r" else _Writer
    binary = buffered(io.FileIO(name, action))
    if "b" in mode and "U" not in mode:
        return binary
    newline = None if "U" in mode or os.name == "nt" else "\n"
    # Text cannot be unbuffered any more, and those who asked for it wanted a log that is up to date.
    file = _TextFile(binary, "ascii", "surrogateescape", newline, line_buffering=buffering in (0, 1))
    file.mode = mode  # type: ignore[misc]
    return file


def binary_stream(file: object) -> Any:
    """Return the stream of bytes below a file that was opened as text. Anything else passes."""
    if not isinstance(file, io.TextIOWrapper):
        return file
    file.flush()
    if file.readable() and file.seekable():
        file.seek(file.tell())  # It has read ahead.
    return file.buffer


def as_read(stream: object, data: object) -> Any:
    """Return what Python 2 would have read from a stream that gave `data`, a string or a list of lines."""
    if isinstance(data, list):
        return [as_read(stream, line) for line in data]
    if isinstance(stream, StringIO) and stream.holds_unicode:
        return as_unicode(data)
    return from_bytes(data) if isinstance(data, bytes) else data


def write(file: Any, data: Text) -> Any:
    """Write a `str`, a `unicode` or bytes to any stream."""
    if isinstance(file, io.IOBase) and getattr(file, "softspace", False):
        file.softspace = False  # type: ignore[attr-defined]
    if isinstance(file, (_TextFile, _TakesStrings)):
        return file.write(data)
    if isinstance(file, _BINARY_STREAMS) or _is_binary_temporary_file(file):
        return file.write(as_bytes(data))
    if isinstance(file, io.TextIOWrapper) and isinstance(data, (str, bytes)) and has_high_bytes(as_text(data)):
        return binary_stream(file).write(as_bytes(data))  # They may be no UTF-8, or only part of a character.
    if isinstance(file, (io.TextIOBase, codecs.StreamWriter, codecs.StreamReaderWriter)):
        return file.write(as_unicode(data))
    return file.write(data)


def writelines(file: object, lines: Iterable[Any]) -> None:
    for line in lines:
        write(file, line)


class Output:
    """Stands for a stream, by default `sys.stdout`, before code that writes only `str` to it."""

    def __init__(self, file: Any) -> None:
        self.file = sys.stdout if file is None else file

    def write(self, text: str) -> None:
        write(self.file, text)

    def flush(self) -> None:
        self.file.flush()


def _is_binary_temporary_file(file: IO[Any]) -> bool:
    return type(file).__module__ == "tempfile" and "b" in file.mode


def is_stream(value: object) -> bool:
    """Return whether this is one of the standard library's file objects."""
    return isinstance(value, (io.IOBase, codecs.StreamWriter, codecs.StreamReaderWriter)) or (
        type(value).__module__ == "tempfile"
    )


def raw_input(prompt: Text = "") -> str:
    write(sys.stdout, prompt)
    return as_byte_string(input())
