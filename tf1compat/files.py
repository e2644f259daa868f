"""Writing a file so that its final name never holds half of it."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Iterator, Union

from tf1compat.errors import UsageError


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
