"""Writing a file so that its final name never holds half of it, and no other file is lost."""

import contextlib
import os
import re
import tempfile
from pathlib import Path
from typing import Iterator, Union

from tf1compat.errors import UsageError

_MARKED_BYTES = 8192


@contextlib.contextmanager
def atomic_path(path: Union[str, Path]) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it there if the block ends without an error.

    The destination is checked and made absolute on entry, so a caller can enter before running a
    user's script, which may take hours and change the working directory.
    """
    final = Path(path).absolute()
    if final.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    try:
        scratch = tempfile.TemporaryDirectory(prefix=f".{final.name}.", dir=final.parent)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    with scratch as folder:
        partial = Path(folder, final.name)
        yield partial
        os.replace(partial, final)


@contextlib.contextmanager
def output_path(path: Union[str, Path], description: str, mark: bytes) -> Iterator[Path]:
    """Yield an `atomic_path` for a command's output, which replaces nothing but an earlier output of the same sort.

    `description` names that sort, as in "a recording". `mark` is a regular expression that recognises one by its
    first or last few thousand bytes.
    """
    final = Path(path).absolute()
    with atomic_path(path) as partial:
        if not _may_replace(final, mark):
            raise UsageError(f"will not replace {path}, which is not {description}: choose another name, or delete it")
        yield partial
        if not _may_replace(final, mark):
            descriptor, spare = tempfile.mkstemp(final.suffix, f"{final.stem}-", final.parent)
            os.close(descriptor)
            os.replace(partial, spare)
            raise UsageError(f"the script wrote {path} itself, so {description} was written to {spare} instead")


def _may_replace(path: Path, mark: bytes) -> bool:
    if not path.exists():
        return True
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        start = file.read(_MARKED_BYTES)
        file.seek(max(len(start), path.stat().st_size - _MARKED_BYTES))
        return not start or re.search(mark, start + file.read()) is not None
