"""From Python 2 source to a Python 3 syntax tree that has the line numbers of the original."""

import ast
import functools
import warnings
from typing import Any, Dict, Tuple

from fissix import refactor
from fissix.pgen2 import parse, token, tokenize

# Syntax and method names only. Builtins and imports get their old meaning at run time, where it is exact.
_FIXERS = (
    *("dict", "except", "exec", "funcattrs", "has_key", "metaclass", "methodattrs", "ne", "next", "nonzero"),
    *("numliterals", "paren", "print", "raise", "repr", "throw", "tuple_params", "unicode"),
)
_PYTHON3_NODES = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.MatMult, ast.YieldFrom, ast.AsyncFunctionDef)


def translate(source: str, path: str) -> ast.Module:
    """Raises SyntaxError unless `source` is Python 2."""
    text, original_lines = _respell(source, path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python 2 had no objection to "\d".
            tree = ast.parse(text, path)
    except SyntaxError as error:
        raise SyntaxError(error.msg, (path, original_lines.get(error.lineno or 1), None, None)) from None

    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            _relocate(node, original_lines[node.lineno])
    return refuse_python3(tree, path)


def refuse_python3(tree: ast.Module, path: str) -> ast.Module:
    """A Python 3 file with one stray `print x` must not pass for Python 2, and lose its division."""
    for node in ast.walk(tree):
        if isinstance(node, _PYTHON3_NODES) or (isinstance(node, ast.arg) and node.annotation):
            raise SyntaxError("Python 3 syntax in a Python 2 file", (path, getattr(node, "lineno", 1), None, None))
    return tree


def _relocate(node: Any, line: int) -> None:
    # The columns are those of the translation, so a traceback must not underline them.
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = -1


@functools.lru_cache(maxsize=None)
def _tool() -> refactor.RefactoringTool:
    tool = refactor.RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXERS])
    tool.log_error = _reraise
    return tool


def _reraise(*_: Any) -> None:
    raise


def _respell(source: str, path: str) -> Tuple[str, Dict[int, int]]:
    """The source in Python 3's spelling, and for each of its lines the line that it came from."""
    try:
        tree = _tool().refactor_string(source + "\n", path)
    except parse.ParseError as error:
        raise SyntaxError("invalid syntax", (path, error.context[1][0], None, None)) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0], (path, error.args[1][0], None, None)) from None

    first_seen: Dict[int, int] = {}
    line = 1
    for leaf in tree.leaves():
        leaf.prefix = leaf.prefix.expandtabs(8)  # Python 2 let tabs and spaces mix.
        if leaf.type == token.INDENT:
            leaf.value = leaf.value.expandtabs(8)
        elif leaf.type == token.NAME and leaf.value in ("async", "await", "nonlocal"):
            leaf.value += "_"
        line += leaf.prefix.count("\n")
        for offset in range(leaf.value.rstrip("\n").count("\n") + 1 if leaf.lineno and leaf.value.strip() else 0):
            first_seen.setdefault(line + offset, leaf.lineno + offset)
        line += leaf.value.count("\n")

    original_lines = {0: 1}
    for number in range(1, line + 1):  # A line that a fixer added counts as the one before it.
        original_lines[number] = first_seen.get(number, original_lines[number - 1])
    return str(tree), original_lines
