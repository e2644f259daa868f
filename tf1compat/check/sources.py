"""Finding and parsing scripts and notebooks."""

import ast
import importlib.util
import json
import os
import re
import warnings
from pathlib import Path
from typing import Iterator, List, Match, NamedTuple, Optional, Sequence, Tuple

from tf1compat.check.findings import Finding, Place
from tf1compat.environment.python2 import traces
from tf1compat.environment.python2.dialects import read_as_either
from tf1compat.errors import UsageError

LARGEST_SCRIPT = 5 * 2**20
LARGEST_NOTEBOOK = 100 * 2**20

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:![ \t]*|%)[A-Za-z./%$\{](?:.*\\\n)*.*$|^[ \t]*[\w.]+\?+$", re.MULTILINE)
_PYTHON_CELL = re.compile(r"\s*(?:%%(?:time|timeit|capture|prun)\b|(?!\s|%%))|\s*$")
_PRINT = re.compile(r"^((?:[^\n#'\"]*[:;])?[ \t]*)print(?=[ \t]+[^\s(=.,)#]|['\"])[ \t]*(?:>>)?", re.MULTILINE)
_EXCEPT = re.compile(r"^([ \t]*except +(?:[\w.]+|\(.*\))) *,", re.MULTILINE)


class Unit(NamedTuple):
    """A script, or one cell of a notebook."""

    tree: ast.Module
    is_python2: bool
    cell: Optional[int] = None


def find_files(paths: Sequence[str]) -> List[Path]:
    """Hidden folders and Python environments are passed over, unless named."""
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise UsageError(f"no such file or folder: {path}")
        if not path.is_dir():
            found.append(path)
        for folder, folders, files in os.walk(path):
            folders[:] = sorted(it for it in folders if not _is_foreign(Path(folder, it)))
            found += [Path(folder, it) for it in sorted(files) if it.endswith((".py", ".ipynb"))]
    if not found:
        raise UsageError(f"no .py file or notebook in {', '.join(paths)}")
    return list(dict.fromkeys(found))


def _is_foreign(folder: Path) -> bool:
    return (
        folder.name.startswith(".")
        or folder.name in ("site-packages", "node_modules")
        or (folder / "pyvenv.cfg").exists()
    )


def read(path: Path) -> Tuple[List[Unit], List[Finding]]:
    """What parses, and a finding for whatever does not."""
    try:
        texts = list(_texts(path))
    except (OSError, SyntaxError, ValueError, LookupError, TypeError) as error:
        return [], [Finding(Place(str(path), 1), "unreadable", path.name, f"cannot be read: {error}")]
    units, findings = [], []
    for cell, text in texts:
        try:
            units.append(Unit(*_parse(text, str(path)), cell))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = Place(str(path), getattr(error, "lineno", None) or 1, cell)
            reason = getattr(error, "msg", error)
            findings.append(Finding(place, "syntax", path.name, f"neither Python 3 nor Python 2: {reason}"))
    return units, findings


def _texts(path: Path) -> Iterator[Tuple[Optional[int], str]]:
    limit = LARGEST_NOTEBOOK if path.suffix == ".ipynb" else LARGEST_SCRIPT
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


def _parse(text: str, path: str) -> Tuple[ast.Module, bool]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        looks_old = traces.imports_python2_module(text.encode("utf-8", "replace"))
        return read_as_either(lambda: ast.parse(text, path), lambda: _parse_python2(text, path), looks_old)


def _parse_python2(text: str, path: str) -> ast.Module:
    from tf1compat.environment.python2.translation import refuse_python3, translate

    # The translator takes a hundred times as long, and most files differ only in `print` and `except`.
    try:
        return refuse_python3(ast.parse(_EXCEPT.sub(r"\1 as ", _PRINT.sub(r"\1_ = ", text)), path), path)
    except SyntaxError:
        return translate(text, path)
