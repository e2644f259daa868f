"""Reporting a program's crash without the frames that only ran it."""

import os
import sys
from pathlib import Path
from types import TracebackType
from typing import List, Optional

from tf1compat import locations
from tf1compat.errors import Tf1compatError, Tf1compatWarning
from tf1compat.importer.installation import current_settings
from tf1compat.source import dialects
from tf1compat.source.modules import read_module

_RUNNER = (os.path.dirname(os.path.abspath(__file__)) + os.sep, "<frozen importlib")


def print_traceback(error: BaseException) -> None:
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
    if isinstance(error, (AttributeError, ImportError, NameError, TypeError)) and not current_settings().is_python2:
        _point_to_python2([entry for entry in entries if locations.is_project_file(_file(entry))][-1:])


def _point_to_python2(entries: List[TracebackType]) -> None:
    """Suggest --python2 if the line that failed is Python 2, which other evidence had outweighed."""
    for entry in entries:
        idiom = dialects.idiom_in_line(read_module(Path(_file(entry))), entry.tb_lineno)
        if idiom is not None:
            print(f"tf1compat: {idiom}. If the program is Python 2, run it with --python2.", file=sys.stderr)


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename
