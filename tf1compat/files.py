"""Writing a file so that its final name never holds half of it, no other file is lost, and no scratch is left."""

import contextlib
import errno
import os
import re
import shutil
import signal
import tempfile
import threading
from pathlib import Path
from typing import IO, Iterator, Union

from tf1compat.errors import UsageError

_MARKED_BYTES = 8192
SCRATCH_SUFFIX = ".tf1compat-draft"


@contextlib.contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yield an empty, hidden folder from which a draft can be renamed to `path`.

    It is removed when the block ends, even by SIGTERM. One that SIGKILL has left is removed by the next call.
    """
    with writing_errors(path):
        _remove_abandoned_scratch(path)
        folder = tempfile.mkdtemp(SCRATCH_SUFFIX, f".{path.name}.{os.getpid()}.", str(path.parent))

    def remove_and_end(number: int, _: object) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    handles_signal = in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if handles_signal:
        signal.signal(signal.SIGTERM, remove_and_end)
    try:
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if handles_signal:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextlib.contextmanager
def atomic_path(path: Union[str, Path]) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it there if the block ends without an error."""
    final = Path(path).absolute()
    if final.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    with scratch_beside(final) as folder, writing_errors(path):
        yield folder / final.name
        os.replace(folder / final.name, final)


@contextlib.contextmanager
def writing_errors(path: Union[str, Path]) -> Iterator[None]:
    """Turn the errors of the system, such as a full disk, into one that names `path`."""
    try:
        yield
    except OSError as error:
        if error.errno is None:  # It does not come from the system.
            raise
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


class Output:
    """The file that a command is to write, which replaces nothing but an earlier output of the same sort.

    It is made before a user's script runs, since that may take hours and change the working directory. Nothing is on
    the disk until `writing`, as a signal cannot be handled while TensorFlow computes.

    Args:
        description: Names the sort, as in "a recording".
        mark: A regular expression that recognises one by its first or last few thousand bytes.
    """

    def __init__(self, path: str, description: str, mark: bytes) -> None:
        self._given, self._path, self._description, self._mark = path, Path(path).absolute(), description, mark
        if self._path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        self.nameless_file().close()
        if not self._may_replace():
            raise UsageError(f"will not replace {path}, which is not {description}: choose another name, or delete it")

    def nameless_file(self) -> IO[bytes]:
        """Return a temporary file on the same disk, of which nothing remains however the process ends."""
        with writing_errors(self._given):
            return tempfile.TemporaryFile("w+b", 0, dir=str(self._path.parent))

    @contextlib.contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield the path to write to. If the script has taken the name meanwhile, both files are kept."""
        final = self._path
        if not self._may_replace():
            with writing_errors(self._given):
                descriptor, spare = tempfile.mkstemp(final.suffix, f"{final.stem}-", str(final.parent))
            os.close(descriptor)
            final = Path(spare)
        with atomic_path(final) as partial:
            yield partial
        if final != self._path:
            raise UsageError(f"the script wrote {self._given} itself, so {self._description} was written to {final}")

    def _may_replace(self) -> bool:
        if not self._path.exists():
            return True
        if not self._path.is_file() or not os.access(self._path, os.R_OK):
            return False
        with open(self._path, "rb") as file:
            start = file.read(_MARKED_BYTES)
            file.seek(max(len(start), os.path.getsize(self._path) - _MARKED_BYTES))
            return not start or re.search(self._mark, start + file.read()) is not None


def _remove_abandoned_scratch(path: Path) -> None:
    pattern = re.compile(re.escape(f".{path.name}.") + r"(\d{1,9})\.\w+" + re.escape(SCRATCH_SUFFIX) + "$")
    for found in map(pattern.match, os.listdir(path.parent)):
        if found and _has_ended(int(found.group(1))):
            shutil.rmtree(path.parent / found.group(), ignore_errors=True)


def _has_ended(process: int) -> bool:
    try:
        if os.name == "posix":  # Elsewhere, this question ends the process.
            os.kill(process, 0)
    except OSError as error:
        return error.errno == errno.ESRCH
    return False
