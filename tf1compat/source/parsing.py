"""Parsing source that may be Python 2, or Python 3 as it was in the time of TensorFlow 1."""

import ast
import io
import re
import tokenize
import warnings
from typing import Callable, Dict, NamedTuple, Optional, Tuple, TypeVar

from tf1compat.source.files import SourceText
from tf1compat.source.nodes import STAND_IN_NAMES, restore_names
from tf1compat.source.python3_features import refuse_python3

Result = TypeVar("Result")

_PRINT = re.compile(r"^((?:[^\n#'\"]*[:;])?[ \t]*)print(?=[ \t]+[^\s(=.,)#]|['\"])[ \t]*(?:>>)?", re.MULTILINE)
_EXCEPT = re.compile(r"^([ \t]*except +(?:[\w.]+|\(.*\))) *,", re.MULTILINE)


class ParsedCode(NamedTuple):
    """A script, or one cell of a notebook."""

    tree: ast.Module
    #: If only Python 2 accepts the source, the line that Python 3 refuses.
    python2_line: Optional[int] = None
    cell: Optional[int] = None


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
                raise _further(as_python3, as_python2) from None


def parse_python3(text: str, path: str) -> ast.Module:
    """Parse Python 3, in which `async` and `await` may be names as they were until 3.6."""
    try:
        return ast.parse(text, path)
    except SyntaxError:
        if not re.search(r"\b(?:async|await)\b", text) or re.search(r"\basync\s+def\b", text):
            raise
    return restore_names(ast.parse(_with_stand_ins(text), path))


def read_as_either(
    as_python3: Callable[[], Result], as_python2: Callable[[], Result], prefer_python2: bool
) -> Tuple[Result, bool]:
    """Return the result of the first reader that raises no SyntaxError, and whether it was Python 2's."""
    errors: Dict[bool, SyntaxError] = {}
    for is_python2 in (prefer_python2, not prefer_python2):
        try:
            return (as_python2 if is_python2 else as_python3)(), is_python2
        except SyntaxError as error:
            errors[is_python2] = error
    raise _further(errors[False], errors[True])


def _further(as_python3: SyntaxError, as_python2: SyntaxError) -> SyntaxError:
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
