"""Rewriting what is spelled alike in both Pythons but means something else, as calls of `runtime` helpers."""

import ast
from typing import Any

_TEXT_METHODS = {
    *("endswith", "find", "index", "lower", "lstrip", "partition", "replace", "rfind"),
    *("rsplit", "rstrip", "split", "splitlines", "startswith", "strip"),
}


def keep_python2_meaning(tree: ast.Module) -> ast.Module:
    futures = {
        alias.name
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        for alias in node.names
    }
    tree = _Methods().visit(tree)
    # A module that spells out its bytes tells them from text by itself.
    if not any(isinstance(_literal(node), bytes) for node in ast.walk(tree)):
        tree = _Strings().visit(tree)
    if "division" not in futures:
        tree = _Division().visit(tree)
    if "absolute_import" not in futures:
        tree = _Imports().visit(tree)
    return ast.fix_missing_locations(tree)


def _call(helper: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Name(f"__python2_{helper}__", ast.Load()), list(arguments), [])


def _literal(node: ast.AST) -> Any:
    """The value of a string literal, whose node is `Str` or `Bytes` on Python 3.7."""
    return vars(node).get("value" if isinstance(node, ast.Constant) else "s")


def _is_text(node: ast.AST) -> bool:
    return isinstance(_literal(node), str)


def _through(helper: str, node: Any) -> Any:
    return node if _is_text(node) or isinstance(node, ast.Starred) else ast.copy_location(_call(helper, node), node)


class _Strings(ast.NodeTransformer):
    """Turns bytes into text where they meet a string literal, or are taken apart like text."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if _is_text(node.left) or any(map(_is_text, node.comparators)):
            node.left, *node.comparators = (_through("text", it) for it in (node.left, *node.comparators))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and _is_text(node.left):
            node.right = _through("to_format", node.right)
        elif isinstance(node.op, ast.Add) and _holds_text(node):
            node.left, node.right = _through("text", node.left), _through("text", node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        function = node.func
        if isinstance(function, ast.Name) and function.id == "str" and len(node.args) > 1:  # It was `unicode`.
            node.func = _call("decode", node.args.pop(0))
        elif isinstance(function, ast.Name) and function.id == "str" and not node.keywords:
            node.args = [_through("text", it) for it in node.args]
        elif isinstance(function, ast.Attribute) and function.attr in _TEXT_METHODS:
            function.value = _through("to_parse", function.value)
        elif isinstance(function, ast.Attribute) and _is_text(function.value) and function.attr in ("format", "join"):
            node.args = [_through("text" if function.attr == "format" else "each_as_text", it) for it in node.args]
        return node


def _holds_text(node: ast.AST) -> bool:
    """Whether a sum has a string literal among its terms."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _holds_text(node.right) or _holds_text(node.left)
    return _is_text(node) or (isinstance(node, ast.Call) and getattr(node.func, "id", None) == "__python2_text__")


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
