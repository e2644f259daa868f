"""Parsing a script or a notebook that may be Python 2, or Python 3 as it was in the time of TensorFlow 1."""

import ast
import io
import re
import tokenize
import warnings
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Tuple

from tf1compat.source.files import SourceText, read_text
from tf1compat.source.findings import Finding, Place
from tf1compat.source.nodes import STAND_IN_NAMES, restore_names
from tf1compat.source.notebooks import PYTHON_CELL, code_cells, without_magics
from tf1compat.source.python3_features import refuse_python3

LARGEST_SCRIPT = 5 * 2**20

_PRINT = re.compile(r"^((?:[^\n#'\"]*[:;])?[ \t]*)print(?=[ \t]+[^\s(=.,)#]|['\"])[ \t]*(?:>>)?", re.MULTILINE)
_EXCEPT = re.compile(r"^([ \t]*except +(?:[\w.]+|\(.*\))) *,", re.MULTILINE)


class ParsedCode(NamedTuple):
    """A script, or one cell of a notebook."""

    tree: ast.Module
    #: If only Python 2 accepts the source, the line that Python 3 refuses.
    python2_line: Optional[int] = None
    cell: Optional[int] = None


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
    if path.suffix == ".ipynb":
        for number, text in code_cells(path).items():
            if PYTHON_CELL.match(text):
                yield number, SourceText(without_magics(text))
        return
    if not path.is_file():  # Reading a pipe would wait, or take the text from the one that is to run it.
        raise ValueError("it is no regular file")
    if path.stat().st_size > LARGEST_SCRIPT:
        raise ValueError(f"it is larger than {LARGEST_SCRIPT >> 20} MiB")
    yield None, read_text(path)


def parse(source: SourceText, path: str) -> ParsedCode:
    """Parse source of either Python, for reading and not for running. Raise SyntaxError if it is neither."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ParsedCode(parse_python3(source.text, path))
        except SyntaxError as as_python3:
            try:
                return ParsedCode(_parse_python2(source, path), as_python3.lineno or 1)
            except SyntaxError as as_python2:
                raise likelier_error(as_python3, as_python2) from None


def parse_python3(text: str, path: str) -> ast.Module:
    """Parse Python 3, in which `async` and `await` may be names as they were until 3.6."""
    try:
        return ast.parse(text, path)
    except SyntaxError:
        if not re.search(r"\b(?:async|await)\b", text) or re.search(r"\basync\s+def\b", text):
            raise
    return restore_names(ast.parse(_with_stand_ins(text), path))


def likelier_error(as_python3: SyntaxError, as_python2: SyntaxError) -> SyntaxError:
    """Return the error of the parser that got further, since the other one failed on the dialect."""
    return max(as_python3, as_python2, key=lambda error: error.lineno or 0)


def _with_stand_ins(text: str) -> str:
    lines = io.StringIO(text).readlines()
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    except tokenize.TokenError:
        return text
    for token in tokens:
        if token.string in ("async", "await"):
            (row, start), (_, end) = token.start, token.end
            lines[row - 1] = lines[row - 1][:start] + STAND_IN_NAMES[token.string] + lines[row - 1][end:]
    return "".join(lines)


def _parse_python2(source: SourceText, path: str) -> ast.Module:
    # The translator takes a hundred times as long, and most files differ only in `print` and `except`.
    try:
        return refuse_python3(ast.parse(_EXCEPT.sub(r"\1 as ", _PRINT.sub(r"\1_ = ", source.text)), path), path)
    except SyntaxError:
        from tf1compat.source.python2.translation import translate

        return translate(source, path)
