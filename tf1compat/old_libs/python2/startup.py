"""Fitting the process to Python 2's strings, when the first module that has them starts."""

import contextlib
import functools
import io
import logging
import sys
from typing import Any

from tf1compat.source.python2.text import as_byte_string, as_unicode


def start() -> None:
    _let_streams_take_bytes()
    if sys._getframe(1).f_globals.get("__name__") == "__main__":
        _start_program()


@functools.lru_cache(maxsize=None)
def _let_streams_take_bytes() -> None:
    """Libraries print and log the program's strings, whose bytes must come out as they are."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="surrogateescape")
    make_record = logging.getLogRecordFactory()

    def make_readable_record(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        record.msg = as_unicode(record.msg)
        if isinstance(record.args, tuple):
            record.args = tuple(as_unicode(value) if isinstance(value, str) else value for value in record.args)
        return record

    logging.setLogRecordFactory(make_readable_record)


@functools.lru_cache(maxsize=None)
def _start_program() -> None:
    sys.argv[:] = map(as_byte_string, sys.argv)
    if isinstance(sys.stdin, io.TextIOWrapper):
        with contextlib.suppress(io.UnsupportedOperation):  # Something has read from it already.
            sys.stdin.reconfigure(encoding="ascii", errors="surrogateescape")
