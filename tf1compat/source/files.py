"""Finding the user's files and the project around them, and decoding them."""

import io
import os
import tempfile
import tokenize
from pathlib import Path
from typing import Iterator, List, NamedTuple, Sequence

from tf1compat.errors import UsageError

_TOP_MARKS = ("README*", "LICENSE*", "setup.py")


class SourceText(NamedTuple):
    #: The text with the line ends of the file, so that `as_saved.encode(encoding)` gives its bytes back.
    as_saved: str
    #: What the coding line names, "utf-8-sig" after a byte order mark, or else "utf-8".
    encoding: str = "utf-8"

    @property
    def text(self) -> str:
        """The text with "\\n" for every line end, as Python reads it."""
        return io.StringIO(self.as_saved, newline=None).read()


def read_text(path: Path) -> SourceText:
    return decode(path.read_bytes())


def decode(source: bytes) -> SourceText:
    """Decode a script as Python does. A wrong encoding raises SyntaxError or UnicodeDecodeError."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    return SourceText(source.decode(encoding), encoding)


def find_files(paths: Sequence[str]) -> List[Path]:
    """Return the scripts and notebooks at or below these paths. Hidden folders and environments count only if named."""
    found: List[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise UsageError(f"no such file or folder: {path}")
        found += files_below(path) if path.is_dir() else [path]
    if not found:
        raise UsageError(f"no .py file or notebook in {', '.join(paths)}")
    return list(dict.fromkeys(found))


def files_below(top: Path) -> Iterator[Path]:
    """Yield the scripts and notebooks in a folder and those below it."""
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(folder, name)))
        named = (Path(folder, name) for name in sorted(files) if name.endswith((".py", ".ipynb")))
        yield from filter(Path.is_file, named)


def _is_skipped(folder: Path) -> bool:
    return (
        folder.name.startswith(".")
        or folder.name in ("site-packages", "node_modules")
        or (folder / "pyvenv.cfg").exists()
    )


def shortened(path: Path) -> Path:
    """Return the one path by which a file is known and shown: relative if it lies below the working directory."""
    absolute, here = os.path.abspath(path), os.path.join(os.getcwd(), "")
    return Path(absolute[len(here) :] if absolute.startswith(here) else absolute)


def project_folders(folder: Path) -> List[Path]:
    """Return `folder` and those above it, up to the top of its project.

    The top is the repository's. Without a repository it is the nearest folder with a README, a licence or a
    setup.py, or else the working directory. A folder that holds unrelated things, such as the home, is never part.
    """
    folder = folder.resolve()
    shared = {Path.home(), Path(tempfile.gettempdir()), Path(folder.anchor)}
    chain = [folder]
    for parent in folder.parents:
        if parent in shared or chain[-1] in shared:
            break
        chain.append(parent)
    tops = (
        [link for link in chain if (link / ".git").exists()]
        or [link for link in chain if any(any(link.glob(mark)) for mark in _TOP_MARKS)]
        or [link for link in chain if link == Path.cwd()]
        or [folder]
    )
    return chain[: chain.index(tops[0]) + 1]
