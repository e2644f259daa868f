"""Reporting a program's crash without the frames that only ran it."""

import os
import sys
from pathlib import Path
from types import TracebackType
from typing import List, Optional

from tf1compat import locations
from tf1compat.errors import Tf1compatError, Tf1compatWarning
from tf1compat.importer.installation import current_settings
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
        _point_to_python2(entries)


def _point_to_python2(entries: List[TracebackType]) -> None:
    """Suggest --python2 if the user's line that failed is Python 2, which other evidence had outweighed."""
    failed = next((entry for entry in reversed(entries) if locations.is_project_file(_file(entry))), None)
    if failed is None:
        return
    for sign in read_module(Path(_file(failed))).signs:
        if sign.strength.is_python2 and sign.finding.place.line == failed.tb_lineno:
            print(f"tf1compat: {sign.finding}. If the program is Python 2, run it with --python2.", file=sys.stderr)
            return


def _file(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename
