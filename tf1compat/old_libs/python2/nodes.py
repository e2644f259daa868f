"""Building and reading the syntax trees that `semantics` and `scopes` rewrite."""

import ast
import sys
from typing import Any, List


def helper_call(helper: str, *arguments: Any) -> ast.Call:
    """A call of one of `runtime.HELPERS`."""
    return ast.Call(load(f"__python2_{helper}__"), list(arguments), [])


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def statements(source: str, place: ast.AST) -> List[Any]:
    """Parses generated source, and gives all of it the line of `place`."""
    module = ast.parse(source)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


def literal(node: ast.AST) -> object:
    """The value of a literal, or `...` for any other node. Python 3.7 has a kind of node for each type."""
    if sys.version_info < (3, 8) and isinstance(node, (ast.Num, ast.Str, ast.Bytes, ast.NameConstant)):
        return ast.literal_eval(node)
    return node.value if isinstance(node, ast.Constant) else ...


def insert_after_docstring(definition: Any, prologue: List[ast.stmt]) -> None:
    start = 0 if ast.get_docstring(definition) is None else 1
    definition.body[start:start] = prologue
