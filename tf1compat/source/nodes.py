"""Reading the nodes of a syntax tree, alike on every supported Python."""

import ast
import sys
from typing import Optional, Set

#: Names that have become keywords, each with a spelling of the same length that stands for it while Python parses.
STAND_IN_NAMES = {"async": "a5ync", "await": "aw4it", "nonlocal": "n0nlocal"}


def name_of(node: Optional[ast.AST]) -> str:
    """Return the last name in `x` or `a.b.x`, or "" for any other node."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def called_name(node: Optional[ast.AST]) -> str:
    """Return the last name of the function in a call, or "" for any other node."""
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def is_literal(node: Optional[ast.AST]) -> bool:
    # Python 3.7 has a class of node for each type of constant.
    return type(node).__name__ in ("Bytes", "Constant", "NameConstant", "Num", "Str")


def constant(node: Optional[ast.AST]) -> object:
    """Return the value of a literal or of a negated number, and None for any other node."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        magnitude = constant(node.operand)
        return -magnitude if isinstance(magnitude, (int, float)) else None
    return getattr(node, node._fields[0]) if node is not None and is_literal(node) else None


def string(node: Optional[ast.AST]) -> str:
    """Return the value of a string literal, or "" for any other node."""
    value = constant(node)
    return value if isinstance(value, str) else ""


def index_of(node: ast.Subscript) -> Optional[ast.expr]:
    """Return the `i` of `x[i]`. Before Python 3.9 it has a node around it, and a slice is no expression."""
    return getattr(node.slice, "value", None) if sys.version_info < (3, 9) else node.slice


def future_features(tree: ast.Module) -> Set[str]:
    """Return the names that a module imports from `__future__`."""
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    return {alias.name for node in imports for alias in node.names}


def restore_names(tree: ast.Module) -> ast.Module:
    """Replace each of the `STAND_IN_NAMES` in a tree by its true name."""
    true_names = {stand_in: name for name, stand_in in STAND_IN_NAMES.items()}
    for node in ast.walk(tree):
        for field in ("id", "attr", "arg", "name", "asname", "module"):
            if getattr(node, field, None) in true_names:
                setattr(node, field, true_names[getattr(node, field)])
        if isinstance(node, ast.Global):
            node.names = [true_names.get(name, name) for name in node.names]
    return tree
