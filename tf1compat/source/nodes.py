"""Small questions about the nodes of a syntax tree, answered alike on every supported Python."""

import ast
from typing import Optional


def name_of(node: Optional[ast.AST]) -> str:
    """The last name in `x` or `a.b.x`, or "" for any other node."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def called_name(node: Optional[ast.AST]) -> str:
    """The last name of the function in a call, or "" for any other node."""
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def constant(node: Optional[ast.AST]) -> object:
    """The value of a number, a string, True or False; None for any other node."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        magnitude = constant(node.operand)
        return -magnitude if isinstance(magnitude, (int, float)) else None
    # Python 3.7 has a class of node for each type of constant.
    if node is not None and type(node).__name__ in ("Constant", "NameConstant", "Num", "Str"):
        return getattr(node, node._fields[0])
    return None


def string(node: Optional[ast.AST]) -> str:
    """The value of a string literal, or "" for any other node."""
    value = constant(node)
    return value if isinstance(value, str) else ""
