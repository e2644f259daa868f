"""Keeping what was worked out from a source file in the user's cache folder, since that is slow to do on each start."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Callable, TypeVar

from tf1compat.errors import UsageError
from tf1compat.files import atomic_path

Result = TypeVar("Result")


def cached(slot: object, inputs: object, compute: Callable[[], Result]) -> Result:
    """Return the result of `compute()`, from an earlier call with equal `slot` and `inputs` if there was one.

    A slot holds one result, so that editing a file does not fill the folder. Both are compared by their `repr`.
    """
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tf1compat")
    entry = folder / _digest((sys.version, __file__, slot)).hex()
    stamp = _digest((_own_state(), inputs))
    with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
        content = entry.read_bytes()
        if content.startswith(stamp):
            return pickle.loads(content[len(stamp) :])

    result = compute()
    with contextlib.suppress(OSError, RecursionError, UsageError):  # A read-only home only makes the next start slower.
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with atomic_path(entry) as partial:
            partial.write_bytes(stamp + pickle.dumps(result))
    return result


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()


@functools.lru_cache(maxsize=None)
def _own_state() -> bytes:
    """Return a digest of the files of this package, since every cached result depends on their code."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return _digest([(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files])
