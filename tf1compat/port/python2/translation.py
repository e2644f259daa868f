"""One file, from Python 2 to Python 3."""

import inspect
import warnings
from pathlib import Path
from typing import NamedTuple, Set

from tf1compat.port.files import File
from tf1compat.port.python2 import fixers, helpers
from tf1compat.port.python2.meaning import HELPERS, Meaning
from tf1compat.source.files import decode

HELPER_FILE = Path(f"{HELPERS}.py")


class Translation(NamedTuple):
    source: bytes
    #: The functions of `HELPER_FILE` that it calls.
    helpers: Set[str]


def translate(source: bytes, path: Path, is_in_package: bool) -> Translation:
    """Translate the file at `path`."""
    text = decode(source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        respelled = fixers.respelled(text.as_saved, path, is_in_package).encode(text.encoding)
    meaning = Meaning(File(path, path.stem, respelled))
    return Translation(meaning.edited().bytes, meaning.helpers)


def helper_source() -> bytes:
    return inspect.getsource(helpers).encode()
