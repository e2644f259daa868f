"""Finding what Python 2 code relies on that has no safe translation."""

import ast
from typing import Iterator, Tuple

from tf1compat.source.contexts import contexts_in
from tf1compat.source.nodes import called_name, is_literal, name_of, string
from tf1compat.source.python2.names import is_python2_name
from tf1compat.source.reading import ParsedCode
from tf1compat.source.uses import uses_in

_IGNORED_METHODS = {"__cmp__": "__lt__ and __eq__", "__div__": "__truediv__", "__getslice__": "__getitem__"}


def remains_in(tree: ast.Module) -> Iterator[Tuple[int, str]]:
    """Yield each line of a translated file that would fail or mean something else, and what to do there."""
    for use in uses_in("", [ParsedCode(tree)], contexts_in([tree], ""), set()).of_imports:
        if is_python2_name(use.path) and not use.context.guarded:
            yield use.place.line, f"Python 3 has no {use.path}"
    defined = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in _IGNORED_METHODS:
            if _IGNORED_METHODS[node.name].split()[0] not in defined:
                yield node.lineno, f"Python 3 never calls {node.name}: define {_IGNORED_METHODS[node.name]}"
        elif isinstance(node, ast.Call) and called_name(node) in ("sort", "sorted") and _has_comparison(node):
            yield node.lineno, "Python 3 sorts by a key: use functools.cmp_to_key"
        elif isinstance(node, ast.Call) and name_of(node.func) == "map" and node.args and is_literal(node.args[0]):
            yield node.lineno, "map() needs a function in Python 3: use itertools.zip_longest"
        elif isinstance(node, ast.BinOp) and _mixes_text_and_bytes(node):
            yield node.lineno, "this joins text with bytes, which Python 3 keeps apart"


def _has_comparison(call: ast.Call) -> bool:
    by_position = (
        len(call.args) > 1
        if isinstance(call.func, ast.Name)
        else any(isinstance(given, ast.Lambda) for given in call.args)
    )
    return by_position or any(keyword.arg == "cmp" for keyword in call.keywords)


def _mixes_text_and_bytes(node: ast.BinOp) -> bool:
    parts = [node.left, *getattr(node.right, "elts", [node.right])]
    encodes = any(
        isinstance(part, ast.Call) and called_name(part) == "encode" and any(map(string, part.args)) for part in parts
    )
    return encodes and any(map(string, parts))
