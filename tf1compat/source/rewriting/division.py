"""The rewrite of `/` in a program whose dialect is unknown, so that it warns if Python 2 would have rounded down."""

import ast
import copy

from tf1compat.source.nodes import called_name, constant, future_features
from tf1compat.source.rewriting.building import Rewriter, imports_numba


def watch_divisions(tree: ast.Module) -> ast.Module:
    """Rewrite each `/` of a module that may divide two integers into a call that checks its operands."""
    if "division" in future_features(tree) or imports_numba(tree):
        return tree
    return _Divisions("tf1compat.old_libs.python2.fallbacks").rewrite(tree)


class _Divisions(Rewriter):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        quotient = node.args[0] if called_name(node) in ("int", "floor") and node.args else None
        if isinstance(quotient, ast.BinOp) and isinstance(quotient.op, ast.Div):  # Rounded down in either Python.
            self.generic_visit(quotient)
            return node
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_watched = isinstance(node.op, ast.Div) and not (_is_float(node.left) or _is_float(node.right))
        self.generic_visit(node)
        return self.call("divide", node.left, node.right, at=node) if is_watched else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        can_be_read_twice = not any(isinstance(part, ast.Call) for part in ast.walk(node.target))
        if isinstance(node.op, ast.Div) and can_be_read_twice and not _is_float(node.value):
            dividend = copy.deepcopy(node.target)
            dividend.ctx = ast.Load()
            node.value = self.call("checked_divisor", dividend, node.value, at=node)
        return node


def _is_float(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_float(node.left) or _is_float(node.right)
    return isinstance(constant(node), float) or called_name(node) in ("float", "sqrt")
