"""Rewriting what is spelled alike in both Pythons but means something else, as calls of `runtime` helpers."""

import ast
from typing import Any


def keep_python2_meaning(tree: ast.Module) -> ast.Module:
    futures = {
        alias.name
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        for alias in node.names
    }
    tree = _Methods().visit(tree)
    if "division" not in futures:
        tree = _Division().visit(tree)
    if "absolute_import" not in futures:
        tree = _Imports().visit(tree)
    return ast.fix_missing_locations(tree)


def _call(helper: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Name(f"__python2_{helper}__", ast.Load()), list(arguments), [])


class _Division(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.copy_location(_call("divide", node.left, node.right), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        if isinstance(node.target, ast.Name):
            quotient = _call("divide_in_place", ast.Name(node.target.id, ast.Load()), node.value)
            return ast.copy_location(ast.Assign([node.target], quotient), node)
        node.target.value = _call("dividing", node.target.value)
        return node


class _Methods(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("decode", "sort"):
            node.func = ast.copy_location(_call(node.func.attr, node.func.value), node.func)
        return node


class _Imports(ast.NodeTransformer):
    """Marks the module as one whose imports look beside it first; see `imports.import_statement`."""

    def visit_Module(self, node: ast.Module) -> ast.AST:
        position = 0 if ast.get_docstring(node) is None else 1
        while position < len(node.body) and getattr(node.body[position], "module", None) == "__future__":
            position += 1
        marker = ast.Assign([ast.Name("__implicit_relative_imports__", ast.Store())], ast.Constant(True))
        node.body.insert(position, marker)
        return node
