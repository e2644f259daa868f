"""Reading a script or a notebook into syntax trees, with a finding for whatever cannot be read."""

import json
import re
from pathlib import Path
from typing import Iterator, List, Match, Optional, Tuple

from tf1compat.source.files import SourceText, read_text
from tf1compat.source.findings import Finding, Place
from tf1compat.source.parsing import ParsedCode, parse

LARGEST_SCRIPT = 5 * 2**20
LARGEST_NOTEBOOK = 100 * 2**20

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:![ \t]*|%)[A-Za-z./%$\{](?:.*\\\n)*.*$|^[ \t]*[\w.]+\?+$", re.MULTILINE)
_PYTHON_CELL = re.compile(r"\s*(?:%%(?:time|timeit|capture|prun)\b|(?!\s|%%))|\s*$")


def read(path: Path) -> Tuple[List[ParsedCode], List[Finding]]:
    """Return the parts of a file that parse, and a finding for each that does not."""
    try:
        texts = list(_texts(path))
    except (OSError, SyntaxError, ValueError, LookupError, TypeError) as error:
        return [], [Finding(Place(str(path), 1), "unreadable", path.name, f"cannot be read: {error}")]
    units, findings = [], []
    for cell, text in texts:
        try:
            units.append(parse(text, str(path))._replace(cell=cell))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            place = Place(str(path), getattr(error, "lineno", None) or 1, cell)
            reason = getattr(error, "msg", error)
            findings.append(Finding(place, "syntax", path.name, f"neither Python 3 nor Python 2: {reason}"))
    return units, findings


def _texts(path: Path) -> Iterator[Tuple[Optional[int], SourceText]]:
    limit = LARGEST_NOTEBOOK if path.suffix == ".ipynb" else LARGEST_SCRIPT
    if not path.is_file():  # Reading a pipe would wait, or take the text from the one that is to run it.
        raise ValueError("it is no regular file")
    if path.stat().st_size > limit:
        raise ValueError(f"it is larger than {limit >> 20} MiB")
    if path.suffix != ".ipynb":
        yield None, read_text(path)
        return
    notebook = json.loads(path.read_bytes())
    cells = notebook["worksheets"][0]["cells"] if "worksheets" in notebook else notebook["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code":
            text = "".join(cell["input"] if "input" in cell else cell["source"])
            if _PYTHON_CELL.match(text):
                yield number, SourceText(_MAGIC.sub(_as_pass, text))


def _as_pass(magic: Match[str]) -> str:
    """Replace a magic by `pass`, with as many lines, so that the lines after it keep their numbers."""
    return (magic[1] or "") + "pass" + "\n" * magic[0].count("\n")
