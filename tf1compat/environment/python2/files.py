"""Python 2's files, which took the same strings whether or not they were opened with "b"."""

import csv
import io
import os
from typing import Any, Iterable

from tf1compat.environment.python2.strings import CODEC, as_bytes, as_text


class _TextFile(io.TextIOWrapper):
    def read(self, size: Any = -1) -> Any:
        """An image or a graph, which unlike text has zero bytes in it, comes as bytes."""
        content = super().read(size)
        return as_bytes(content) if "\0" in content else content

    def write(self, data: Any) -> int:
        return super().write(as_text(data))


class _BinaryWriter(io.BufferedWriter):
    def write(self, data: Any) -> int:
        return super().write(as_bytes(data))


def open_(name: Any, mode: str = "r", buffering: int = -1) -> Any:
    newline = None if "U" in mode or os.name == "nt" else "\n"
    mode = mode.replace("U", "") or "r"
    if "b" in mode:
        if "r" in mode or "+" in mode or buffering == 0:
            return open(name, mode, buffering)
        return _BinaryWriter(io.FileIO(name, mode))
    binary = open(name, mode.replace("t", "") + "b")  # noqa: SIM115 (the caller closes it)
    # Text cannot be unbuffered any more, and those who asked for it wanted a log that is up to date.
    file = _TextFile(binary, CODEC["encoding"], CODEC["errors"], newline, line_buffering=buffering in (0, 1))
    file.mode = mode  # type: ignore[misc]
    return file


def csv_reader(lines: Iterable[Any], *arguments: Any, **options: Any) -> Any:
    return csv.reader(map(as_text, lines), *arguments, **options)


class DictReader(csv.DictReader):
    def __init__(self, f: Iterable[Any], *arguments: Any, **options: Any) -> None:
        super().__init__(map(as_text, f), *arguments, **options)
