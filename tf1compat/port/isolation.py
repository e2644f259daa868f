"""Keeping a failure of the port's own code apart from the user's, and from the command that must report it."""

import multiprocessing
import signal
import sys
import traceback
from pathlib import Path
from typing import Callable, TypeVar

from tf1compat import locations
from tf1compat.errors import Tf1compatError, first_line

Result = TypeVar("Result")


class InternalError(Tf1compatError):
    """The port's own code has crashed, or has not come to an end."""


def internal_error(error: Exception) -> InternalError:
    """Describe a crash in one line, with the last place in tf1compat that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if locations.is_own(frame.filename)]
    place = "/".join(Path(frames[-1].filename).parts[-2:])
    return InternalError(f"{type(error).__name__} at {place}:{frames[-1].lineno}: {first_line(error)}")


def call_in_child(function: Callable[[], Result], seconds: float) -> Result:
    """Return the result of `function`, called in a new Python. Raise InternalError if it fails or takes too long."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_call, [function]).get(seconds)
        except multiprocessing.TimeoutError:
            raise InternalError(f"it did not finish within {seconds:.0f} seconds") from None


def _call(function: Callable[[], Result]) -> Result:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this process.
    sys.setrecursionlimit(10_000)  # The analysis follows each of the program's calls with several of its own.
    try:
        return function()
    except Tf1compatError:
        raise
    except Exception as error:
        raise internal_error(error) from error
