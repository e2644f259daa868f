"""Rewriting the recorder's modules as Python 2.7. It covers the syntax that they use, and no more."""

import ast
import sys
from pathlib import Path
from typing import Any, List, Optional

#: The module that stands in for what Python 2's library lacks.
BACKPORTS = "tf1compat.backports"
_BACKPORTED = frozenset(
    {
        *("abc.ABC", "contextlib.ExitStack", "contextlib.suppress", "enum.auto", "functools.lru_cache"),
        *("os.fsdecode", "os.replace", "threading.main_thread"),
    }
)
_PROLOGUE = f"""\
from __future__ import absolute_import, division, print_function
from {BACKPORTS} import OSError, OrderedDict as dict, isinstance
import {BACKPORTS} as _backports
__metaclass__ = type
"""


def lowered(source: str) -> str:
    if sys.version_info < (3, 9):
        raise NotImplementedError("ast.unparse needs Python 3.9")
    return _PROLOGUE + ast.unparse(ast.fix_missing_locations(_Lowering().visit(ast.parse(source)))) + "\n"


def backports() -> str:
    return Path(__file__).with_name("backports.txt").read_text("utf-8")


def _expression(template: str, *parts: ast.expr) -> Any:
    """Parse an expression, and put `parts` in place of the names _0, _1 and so on."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts[int(node.id[1:])] if node.id[1:].isdigit() else node

    return Filler().visit(ast.parse(template, mode="eval").body)


def _joined(items: List[ast.expr]) -> ast.expr:
    """Return a list display that may have starred items as a sum of lists."""
    lists = [
        _expression("list(_0)", item.value) if isinstance(item, ast.Starred) else _expression("[_0]", item)
        for item in items
    ]
    return _expression("sum(_0, [])", ast.List(lists, ast.Load()))


def _has_star(items: List[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


class _Lowering(ast.NodeTransformer):
    def __init__(self) -> None:
        self._classes: List[str] = []

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.module in ("typing", "pathlib"):
            node.module = BACKPORTS
        return node

    def visit_Import(self, node: ast.Import) -> Optional[ast.AST]:
        if node.names[0].name == "builtins":
            node.names = [ast.alias("__builtin__", "builtins")]
        return None if node.names[0].name == "importlib.util" else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and f"{node.value.id}.{node.attr}" in _BACKPORTED:
            return _expression(f"_backports.{node.attr}")
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        if [getattr(base, "id", None) for base in node.bases] == ["NamedTuple"]:
            fields: List[Any] = [field for field in node.body if isinstance(field, ast.AnnAssign)]
            names = " ".join(field.target.id for field in fields)
            defaults = ast.List([field.value for field in fields if field.value], ast.Load())
            node.bases = [_expression(f"_backports.named_tuple({node.name!r}, {names!r}, _0)", defaults)]
            node.body = [statement for statement in node.body if statement not in fields] or [ast.Pass()]
        self._classes.append(node.name)
        self.generic_visit(node)
        self._classes.pop()
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        parameters, node.returns = node.args, None
        if parameters.kwonlyargs:
            parameters.args += parameters.kwonlyargs
            parameters.defaults += [default or ast.Constant(None) for default in parameters.kw_defaults]
            parameters.kwonlyargs, parameters.kw_defaults = [], []
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Pass() if node.value is None else ast.Assign([node.target], self.visit(node.value))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        node.cause = None
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if not isinstance(node.value, ast.YieldFrom):
            return self.generic_visit(node)
        loop: Any = ast.parse("for _yielded in (): yield _yielded").body[0]
        loop.iter = self.visit(node.value.value)
        return loop

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        parts: List[Any] = node.values
        values = [self.visit(part.value) for part in parts if isinstance(part, ast.FormattedValue)]
        template = "".join(
            str(part.value).replace("%", "%%") if isinstance(part, ast.Constant) else "%s" for part in parts
        )
        return _expression("_0 % _1", ast.Constant(template), ast.Tuple(values, ast.Load()))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", None) == "super":
            return _expression(f"super({self._classes[-1]}, self)")
        if _has_star(node.args[:-1]):
            node.args = [ast.Starred(_joined(node.args), ast.Load())]
        return node

    def visit_List(self, node: ast.List) -> ast.AST:
        self.generic_visit(node)
        return _joined(node.elts) if _has_star(node.elts) else node

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        return _expression("tuple(_0)", _joined(node.elts)) if _has_star(node.elts) else node

    def visit_Set(self, node: ast.Set) -> ast.AST:
        self.generic_visit(node)
        return _expression("set(_0)", _joined(node.elts))

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        """Keep the variables of a comprehension out of the function around it."""
        self.generic_visit(node)
        return _expression("list(_0)", ast.GeneratorExp(node.elt, node.generators))

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        """Keep the items in their order, by which those without a trusted name are paired."""
        self.generic_visit(node)
        items = [
            _expression("(_0, _1)", key, value) if key else ast.Starred(_expression("_0.items()", value), ast.Load())
            for key, value in zip(node.keys, node.values)
        ]
        return _expression("dict(_0)", _joined(items))

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        return _expression("dict(_0)", ast.GeneratorExp(_expression("(_0, _1)", node.key, node.value), node.generators))
