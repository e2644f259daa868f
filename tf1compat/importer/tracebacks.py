"""Reporting a program's crash without the frames that only ran it."""

import os
import sys
from types import TracebackType
from typing import List, Optional

from tf1compat import locations
from tf1compat.errors import Tf1compatError, Tf1compatWarning

_RUNNER = (os.path.dirname(os.path.abspath(__file__)) + os.sep, "<frozen importlib")


def report(error: BaseException) -> None:
    """Print the traceback from the user's code on. For an error of ours it also ends there."""
    entries: List[TracebackType] = []
    entry = error.__traceback__
    while entry is not None:
        if not _file(entry).startswith(_RUNNER):
            entries.append(entry)
        entry = entry.tb_next
    if isinstance(error, (Tf1compatError, Tf1compatWarning, SyntaxError)):
        while entries and not locations.is_user_file(_file(entries[-1])):
            entries.pop()

    trimmed: Optional[TracebackType] = None
    for entry in reversed(entries):
        trimmed = TracebackType(trimmed, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    sys.excepthook(type(error), error.with_traceback(trimmed), trimmed)


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename
