"""Watching `/` in a program that could be Python 2 or Python 3, to tell the user once if the two would differ."""

import ast
import copy
import numbers
from typing import Any

from tf1compat import locations
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.old_libs.python2.generators import future_features, insert_at_top
from tf1compat.source.nodes import called_name, constant

_warned = False


def watch_divisions(tree: ast.Module) -> ast.Module:
    """Rewrite each `/` of a module that may divide two integers into a call of `divide`."""
    # Numba compiles a function from its bytecode, and could not follow the call.
    modules = {getattr(node, "module", None) or getattr(node, "name", "") for node in ast.walk(tree)}
    if "division" in future_features(tree) or "numba" in modules:
        return tree
    divisions = _Divisions()
    divisions.visit(tree)
    if divisions.found_any:
        helpers = [ast.alias(helper.__name__, _name_of(helper)) for helper in (divide, checked_divisor)]
        insert_at_top(tree, [ast.ImportFrom(__name__, helpers, 0)])
    return ast.fix_missing_locations(tree)


def divide(dividend: Any, divisor: Any) -> Any:
    return dividend / checked_divisor(dividend, divisor)


def checked_divisor(dividend: Any, divisor: Any) -> Any:
    """Return `divisor`, having warned if Python 2 would have rounded the quotient down."""
    global _warned
    if (
        not _warned
        and _holds_integers(dividend)
        and _holds_integers(divisor)
        and _may_leave_remainder(dividend, divisor)
    ):
        _warned = True
        locations.warn(
            KnownDifferenceWarning(
                "this `/` of integers keeps the fraction, as in Python 3. Python 2 rounded it down, and nothing shows "
                "which of the two the program was written for. Say so with --python2 or --python3."
            )
        )
    return divisor


def _holds_integers(value: Any) -> bool:
    """Whether this is an integer, or an array or a tensor of them."""
    if isinstance(value, (int, float)):
        return isinstance(value, int)
    dtype = getattr(value, "dtype", None) if hasattr(type(value), "dtype") else None
    return getattr(dtype, "kind", None) in ("i", "u") or getattr(dtype, "is_integer", None) is True


def _may_leave_remainder(dividend: Any, divisor: Any) -> bool:
    if isinstance(dividend, numbers.Integral) and isinstance(divisor, numbers.Integral):
        return bool(divisor and int(dividend) % int(divisor))
    import numpy as np

    if not all(isinstance(value, (numbers.Integral, np.ndarray)) for value in (dividend, divisor)):
        # A tensor, whose values are unknown. Nobody meant `pixels / 255` to give zeros and ones.
        return not (isinstance(divisor, int) and divisor in (1, 255))
    with np.errstate(all="ignore"):
        is_scaling = np.all(abs(dividend) <= abs(divisor))
        return bool(not is_scaling and np.any(np.remainder(dividend, divisor, dtype=np.float64)))


class _Divisions(ast.NodeTransformer):
    found_any = False

    def visit_Call(self, node: ast.Call) -> ast.AST:
        quotient = node.args[0] if called_name(node) in ("int", "floor") and node.args else None
        if isinstance(quotient, ast.BinOp) and isinstance(quotient.op, ast.Div):  # Rounded down in either Python.
            self.generic_visit(quotient)
            return node
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_watched = isinstance(node.op, ast.Div) and not (_is_float(node.left) or _is_float(node.right))
        self.generic_visit(node)
        return self._call(divide, node.left, node.right, at=node) if is_watched else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        can_be_read_twice = not any(isinstance(part, ast.Call) for part in ast.walk(node.target))
        if isinstance(node.op, ast.Div) and can_be_read_twice and not _is_float(node.value):
            dividend = copy.deepcopy(node.target)
            dividend.ctx = ast.Load()
            node.value = self._call(checked_divisor, dividend, node.value, at=node)
        return node

    def _call(self, helper: Any, dividend: ast.expr, divisor: ast.expr, at: ast.AST) -> ast.Call:
        self.found_any = True
        return ast.copy_location(ast.Call(ast.Name(_name_of(helper), ast.Load()), [dividend, divisor], []), at)


def _name_of(helper: Any) -> str:
    return f"__tf1compat_{helper.__name__}__"


def _is_float(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_float(node.left) or _is_float(node.right)
    return isinstance(constant(node), float) or called_name(node) in ("float", "sqrt")
