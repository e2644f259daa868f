"""Fitting the process to Python 2's strings, when the first module that has them starts."""

import contextlib
import functools
import io
import logging
import sys
from typing import Any

from tf1compat import patching
from tf1compat.source.python2.text import as_byte_string, as_unicode


def start() -> None:
    _let_streams_take_bytes()
    if sys._getframe(1).f_globals.get("__name__") == "__main__":
        _start_program()


@functools.lru_cache(maxsize=None)
def _let_streams_take_bytes() -> None:
    """Let the bytes of the program's strings come out as they are when a library prints or logs them."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            _reconfigure(stream, errors="surrogateescape")
    make_record = logging.getLogRecordFactory()

    def make_readable_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        record.msg = as_unicode(record.msg)
        if isinstance(record.args, tuple):
            record.args = tuple(as_unicode(value) if isinstance(value, str) else value for value in record.args)
        return record

    when, why = "a message holds a Python 2 string that is not ASCII", "Its bytes are logged as UTF-8 text."
    patching.patch(logging, "_logRecordFactory", make_readable_record, when=when, why=why)


@functools.lru_cache(maxsize=None)
def _start_program() -> None:
    sys.argv[:] = map(as_byte_string, sys.argv)
    if isinstance(sys.stdin, io.TextIOWrapper):
        with contextlib.suppress(io.UnsupportedOperation):  # Something has read from it already.
            _reconfigure(sys.stdin, encoding="ascii", errors="surrogateescape")


def _reconfigure(stream: io.TextIOWrapper, **options: Any) -> None:
    when, why = "a standard stream meets bytes above 127", "They pass in and out of Python 2's strings unchanged."
    patching.patch(stream, "errors", options, when=when, why=why, setter=lambda *_: stream.reconfigure(**options))
