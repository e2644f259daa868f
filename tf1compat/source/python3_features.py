"""Recognising what Python 2 did not have."""

import ast
import re
from typing import AbstractSet, Optional

from tf1compat.source.nodes import called_name, future_features

_NODES = {
    *("AnnAssign", "AsyncFor", "AsyncFunctionDef", "AsyncWith", "Await", "JoinedStr"),
    *("Match", "NamedExpr", "Nonlocal", "YieldFrom"),
}
NAMES = re.compile(
    r"(?:asyncio|dataclasses|urllib\.(?:request|parse|error)|collections\.abc|importlib\.(?:reload|util)"
    r"|itertools\.(?:zip_longest|accumulate|filterfalse)|functools\.lru_cache|math\.(?:inf|nan|log2|gcd|isfinite)"
    r"|time\.(?:perf_counter|monotonic|process_time)|os\.(?:cpu_count|scandir|replace)|random\.choices"
    r"|subprocess\.run|shutil\.which|tempfile\.TemporaryDirectory|types\.SimpleNamespace|_pickle|_thread)(?:\..*)?"
)
#: Python 2 could have these from PyPI.
BACKPORTED_MODULES = {"concurrent", "configparser", "enum", "pathlib", "queue", "statistics", "typing"}
_KEYWORDS = {"makedirs": "exist_ok", "glob": "recursive"}


def line_of_python3_syntax(tree: ast.Module) -> Optional[int]:
    """Return a line that Python 2 would refuse, if there is one."""
    print_is_statement = "print_function" not in future_features(tree)
    for node in ast.walk(tree):
        if _is_python3_syntax(node) or (print_is_statement and _needs_print_function(node)):
            return node.lineno  # type: ignore[attr-defined]
    return None


def refuse_python3(tree: ast.Module, path: str, made_metaclasses: bool = False) -> ast.Module:
    """Return the tree of a translation from Python 2, or raise SyntaxError if Python 2 would have refused its source.

    A Python 3 file with one stray `print x` must not pass for Python 2, and lose its division. `made_metaclasses`
    says that the translator itself has turned `__metaclass__` into a keyword.
    """
    for node in filter(_is_python3_syntax, ast.walk(tree)):
        if not (made_metaclasses and isinstance(node, ast.ClassDef)):
            raise SyntaxError("Python 3 syntax in a Python 2 file", (path, getattr(node, "lineno", 1), None, None))
    return tree


def is_python3_call(node: ast.AST, bound: AbstractSet[str]) -> bool:
    """Return whether this is a call of a builtin or of the standard library in a form that Python 2 refused."""
    if not isinstance(node, ast.Call):
        return False
    name, keywords = called_name(node), {keyword.arg for keyword in node.keywords}
    if isinstance(node.func, ast.Name) and name not in bound:
        return (name == "super" and not node.args) or (name == "open" and bool(keywords & {"encoding", "newline"}))
    return name in _KEYWORDS and _KEYWORDS[name] in keywords


def prints_several_values(node: ast.AST, bound: AbstractSet[str]) -> bool:
    """Return whether this is `print(a, b)`, which printed a tuple in Python 2."""
    return isinstance(node, ast.Call) and _is_print(node) and len(node.args) > 1 and "print_function" not in bound


def _is_python3_syntax(node: ast.AST) -> bool:
    if isinstance(node, ast.FunctionDef):
        return bool(node.returns or node.args.kwonlyargs or getattr(node.args, "posonlyargs", None))
    if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return any(isinstance(element, ast.Starred) for element in node.elts)
    if isinstance(node, ast.Call):
        return any(isinstance(argument, ast.Starred) for argument in node.args[:-1])
    return (
        type(node).__name__ in _NODES
        or (isinstance(node, ast.arg) and node.annotation is not None)
        or (isinstance(node, ast.Raise) and node.cause is not None)
        or (isinstance(node, ast.ClassDef) and bool(node.keywords))
        or (isinstance(node, ast.Dict) and None in node.keys)
        or (isinstance(node, (ast.BinOp, ast.AugAssign)) and isinstance(node.op, ast.MatMult))
    )


def _needs_print_function(node: ast.AST) -> bool:
    if not (isinstance(node, ast.Call) and _is_print(node)):
        return False
    return bool(node.keywords) or any(isinstance(argument, ast.Starred) for argument in node.args)


def _is_print(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id == "print"
