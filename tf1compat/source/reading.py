"""Finding and parsing scripts and notebooks."""

import ast
import importlib.util
import json
import os
import re
from pathlib import Path
from typing import Iterator, List, Match, NamedTuple, Optional, Sequence, Tuple

from tf1compat.errors import UsageError
from tf1compat.source.findings import Finding, Place
from tf1compat.source.parsing import parse

LARGEST_SCRIPT = 5 * 2**20
LARGEST_NOTEBOOK = 100 * 2**20

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:![ \t]*|%)[A-Za-z./%$\{](?:.*\\\n)*.*$|^[ \t]*[\w.]+\?+$", re.MULTILINE)
_PYTHON_CELL = re.compile(r"\s*(?:%%(?:time|timeit|capture|prun)\b|(?!\s|%%))|\s*$")


class Unit(NamedTuple):
    """A script, or one cell of a notebook."""

    tree: ast.Module
    #: If only Python 2 accepts it, the line that Python 3 refuses.
    python2_line: Optional[int]
    cell: Optional[int] = None


def find_files(paths: Sequence[str]) -> List[Path]:
    """Hidden folders and Python environments are passed over, unless named."""
    found: List[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise UsageError(f"no such file or folder: {path}")
        found += files_below(path) if path.is_dir() else [path]
    if not found:
        raise UsageError(f"no .py file or notebook in {', '.join(paths)}")
    return list(dict.fromkeys(found))


def files_below(top: Path) -> Iterator[Path]:
    """The scripts and notebooks in a folder and those below it."""
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(files) if name.endswith((".py", ".ipynb")))


def _is_foreign(folder: Path) -> bool:
    return (
        folder.name.startswith(".")
        or folder.name in ("site-packages", "node_modules")
        or (folder / "pyvenv.cfg").exists()
    )


def shortened(path: Path) -> Path:
    """The one path by which a file is known and shown: relative if it lies below the working directory."""
    absolute, here = os.path.abspath(path), os.path.join(os.getcwd(), "")
    return Path(absolute[len(here) :] if absolute.startswith(here) else absolute)


def read(path: Path) -> Tuple[List[Unit], List[Finding]]:
    """What parses, and a finding for whatever does not."""
    try:
        texts = list(_texts(path))
    except (OSError, SyntaxError, ValueError, LookupError, TypeError) as error:
        return [], [Finding(Place(str(path), 1), "unreadable", path.name, f"cannot be read: {error}")]
    units, findings = [], []
    for cell, text in texts:
        try:
            units.append(Unit(*parse(text, str(path)), cell))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = Place(str(path), getattr(error, "lineno", None) or 1, cell)
            reason = getattr(error, "msg", error)
            findings.append(Finding(place, "syntax", path.name, f"neither Python 3 nor Python 2: {reason}"))
    return units, findings


def _texts(path: Path) -> Iterator[Tuple[Optional[int], str]]:
    limit = LARGEST_NOTEBOOK if path.suffix == ".ipynb" else LARGEST_SCRIPT
    if not path.is_file():  # Reading a pipe would wait, or take the text from the one that is to run it.
        raise ValueError("it is no regular file")
    if path.stat().st_size > limit:
        raise ValueError(f"it is larger than {limit >> 20} MiB")
    if path.suffix != ".ipynb":
        yield None, importlib.util.decode_source(path.read_bytes())
        return
    notebook = json.loads(path.read_bytes())
    cells = notebook["worksheets"][0]["cells"] if "worksheets" in notebook else notebook["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code":
            text = "".join(cell["input"] if "input" in cell else cell["source"])
            if _PYTHON_CELL.match(text):
                yield number, _MAGIC.sub(_as_pass, text)


def _as_pass(magic: Match[str]) -> str:
    """The lines after a magic that is continued with backslashes keep their numbers."""
    return (magic[1] or "") + "pass" + "\n" * magic[0].count("\n")
