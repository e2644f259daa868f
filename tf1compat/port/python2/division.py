"""Deciding whether a `/` of Python 2 rounded down."""

from typing import Optional

import libcst as cst

from tf1compat.port import syntax

_GIVE_FLOATS = {
    "float",
    "float32",
    "float64",
    "to_float",
    "ceil",
    "floor",
    "round",
    "sqrt",
    "exp",
    "log",
    "mean",
    "time",
}
_GIVE_INTEGERS = {"int", "len", "ord"}
_KEEP_INTEGERS = (cst.Add, cst.Subtract, cst.Multiply, cst.Divide, cst.FloorDivide, cst.Modulo)


def rounds_down(dividend: cst.BaseExpression, divisor: cst.BaseExpression) -> Optional[bool]:
    """Return whether both are certainly integers, or None if their spelling does not tell."""
    operands = {_is_integer(dividend), _is_integer(divisor)}
    return False if False in operands else None if None in operands else True


def called_name(node: Optional[cst.CSTNode]) -> str:
    """Return the last name of the function in a call, or "" for any other node."""
    return syntax.code(node.func).rpartition(".")[2] if isinstance(node, cst.Call) else ""


def _is_integer(node: cst.BaseExpression) -> Optional[bool]:
    if isinstance(node, cst.BaseNumber):
        return isinstance(node, cst.Integer)
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        return _is_integer(node.expression)
    if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, _KEEP_INTEGERS):
        return rounds_down(node.left, node.right)
    if isinstance(node, cst.Subscript) and syntax.code(node.value).endswith(".shape"):
        return True
    return True if called_name(node) in _GIVE_INTEGERS else False if called_name(node) in _GIVE_FLOATS else None
