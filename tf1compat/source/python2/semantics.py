"""Rewriting what is spelled alike in both Pythons but means something else, as calls of the runtime's helpers."""

import ast
import sys
from typing import AbstractSet, Any, List, Set, TypeVar, Union

from tf1compat.source.nodes import constant, future_features, index_of, is_literal, name_of
from tf1compat.source.python2 import STRING_METHODS
from tf1compat.source.python2.scopes import Scopes
from tf1compat.source.python2.text import from_bytes
from tf1compat.source.rewriting import (
    assign,
    end_generators_on_stop_iteration,
    helper_call,
    insert_at_top,
    keep_old_array_operators,
    load,
)

Tree = TypeVar("Tree", ast.Module, ast.Expression)

_ORDERINGS = {ast.Lt: "less", ast.LtE: "less_or_equal", ast.Gt: "greater", ast.GtE: "greater_or_equal"}
_STRING_ASSIGNMENTS = {ast.Add: "add_in_place", ast.Mod: "modulo"}
#: Classes that keep their identity, but whose calls go through the helper `callee`.
_CALLEES = {"DataFrame", "OrderedDict", "Series", "bytearray", "bytes", "str", "type"}
#: Builtins that loop over their first argument, and that Python 2 code shares with Python 3.
_LOOPING = {"enumerate", "list", "tuple"}
_CONTAINER_METHODS = {"append", "count", "index", "insert", "remove"}
#: Nodes whose value is certainly neither a library's dict nor its bytes.
_MADE_HERE = (ast.List, ast.Tuple, ast.ListComp, ast.GeneratorExp, ast.Starred, ast.UnaryOp, ast.Compare, ast.Slice)


def keep_python2_meaning(tree: Tree, attributes: AbstractSet[str], features: AbstractSet[str] = frozenset()) -> Tree:
    """Rewrite a translated module or expression.

    `attributes` are the names that the runtime wants a say in wherever code reads `owner.name`. `features` are
    inherited from `__future__`.
    """
    if isinstance(tree, ast.Module):
        ast.fix_missing_locations(Scopes().visit(tree))
        keep_old_array_operators(end_generators_on_stop_iteration(tree))
        features = future_features(tree) | features
    return ast.fix_missing_locations(_Expressions(tree, attributes, features).visit(tree))


def add_prologue(tree: ast.Module) -> ast.Module:
    """Make a file start the runtime, and tell it whether imports look beside the file first."""
    prologue: List[ast.stmt] = [ast.Expr(helper_call("start"))]
    if "absolute_import" not in future_features(tree):
        prologue.append(assign("__implicit_relative_imports__", ast.Constant(True)))
    insert_at_top(tree, prologue)
    return ast.fix_missing_locations(tree)


def _through(helper: str, node: ast.expr) -> ast.expr:
    """Pass a value through a helper that converts what libraries made, unless it cannot be such a value."""
    if isinstance(node, _MADE_HERE) or is_literal(node):
        return node
    return ast.copy_location(helper_call(helper, node), node)


def _is_number(node: ast.AST) -> bool:
    return isinstance(constant(node), (int, float, complex))


def _spells_out_bytes(node: ast.AST) -> bool:
    is_encoding = isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "encode"
    return is_encoding or isinstance(constant(node), bytes)


def _asks_for_unicode_type(node: ast.Compare) -> bool:
    """Return whether this is `type(x) == unicode`, or the like with `is`, `!=` or `is not`."""
    is_type = isinstance(node.left, ast.Call) and getattr(node.left.func, "id", None) == "type"
    is_equality = len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq, ast.Is, ast.IsNot))
    return is_type and is_equality and getattr(node.comparators[0], "id", None) == "unicode"


def _string_variables(tree: ast.AST) -> Set[str]:
    """Return the names to which a string literal is assigned somewhere, as in `word = ""`."""
    assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
    targets = [
        target for node in assignments if isinstance(constant(node.value), (str, bytes)) for target in node.targets
    ]
    return {target.id for target in targets if isinstance(target, ast.Name)}


class _Expressions(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, attributes: AbstractSet[str], features: AbstractSet[str]) -> None:
        self._attributes, self._features = attributes, features
        self._string_variables = _string_variables(tree)

    def visit(self, node: ast.AST) -> Any:
        value = constant(node)
        result = ast.Constant(from_bytes(value)) if isinstance(value, bytes) else super().visit(node)
        return ast.copy_location(result, node)

    # Containers

    def visit_Dict(self, node: Any) -> ast.AST:
        self.generic_visit(node)
        if None in node.keys:  # `{**other}` is Python 3.
            return node
        entries: list = [ast.Tuple([value, key], ast.Load()) for key, value in zip(node.keys, node.values)]
        return helper_call("dict_display", ast.List(entries, ast.Load()))

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        entry = ast.Tuple([node.value, node.key], ast.Load())
        return helper_call("dict_comprehension", ast.ListComp(entry, node.generators))

    def visit_Set(self, node: ast.Set) -> ast.AST:
        self.generic_visit(node)
        return helper_call("set", ast.List(node.elts, ast.Load()))

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        return helper_call("set", ast.ListComp(node.elt, node.generators))

    def visit_For(self, node: Union[ast.For, ast.comprehension]) -> ast.AST:
        self.generic_visit(node)
        node.iter = _through("iterable", node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        key = index_of(node)
        # Bytes are never stored as a key. In a lookup only an item of an array is suspected, to keep lookups fast.
        if isinstance(key, ast.Subscript) or (key is not None and isinstance(node.ctx, ast.Store)):
            key = _through("text", key)
            node.slice = ast.Index(key) if sys.version_info < (3, 9) else key
        return node

    # Operators

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if _asks_for_unicode_type(node):  # A string of ASCII has the type `str`, but may have been a `unicode`.
            test = ast.Call(load("isinstance"), [node.left.args[0], load("unicode")], [])  # type: ignore[attr-defined]
            return self.visit(test if isinstance(node.ops[0], (ast.Eq, ast.Is)) else ast.UnaryOp(ast.Not(), test))
        self.generic_visit(node)
        operands, operators = [node.left, *node.comparators], [type(operator) for operator in node.ops]
        if all(operator in _ORDERINGS for operator in operators):
            if len(operators) == 1:
                return helper_call(_ORDERINGS[operators[0]], *operands)
            links: list = [helper_call("link", operand) for operand in operands]
            node.left, *node.comparators = links
        elif operators in ([ast.In], [ast.NotIn]):
            test = helper_call("is_in", *operands)
            return test if operators == [ast.In] else ast.UnaryOp(ast.Not(), test)
        elif set(operators) <= {ast.Eq, ast.NotEq} and not any(map(_is_number, operands)):
            if any(isinstance(constant(operand), str) for operand in operands):
                for operand in operands:
                    if isinstance(operand, ast.Subscript):  # In `line[0] == "#"`, an item of bytes is a number.
                        operand.value = _through("text", operand.value)
            node.left, *node.comparators = (_through("comparable", operand) for operand in operands)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        adds_strings = isinstance(node.op, ast.Add) and self._has_string_term(node)
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and "division" not in self._features:
            return helper_call("divide", node.left, node.right)
        if isinstance(node.op, ast.Mod) and not (_is_number(node.left) or type(constant(node.right)) is int):
            return helper_call("modulo", node.left, node.right)
        return helper_call("add", node.left, node.right) if adds_strings else node

    def _has_string_term(self, node: ast.AST) -> bool:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self._has_string_term(node.right) or self._has_string_term(node.left)
        return isinstance(constant(node), (str, bytes)) or getattr(node, "id", None) in self._string_variables

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        helper = _STRING_ASSIGNMENTS.get(type(node.op))
        if helper and isinstance(node.target, ast.Name) and node.target.id in self._string_variables:
            return assign(node.target.id, helper_call(helper, load(node.target.id), node.value))
        if not isinstance(node.op, ast.Div) or "division" in self._features:
            return node
        if isinstance(node.target, ast.Name):
            return assign(node.target.id, helper_call("divide_in_place", load(node.target.id), node.value))
        node.target.value = helper_call("dividing", node.target.value)
        return node

    # Calls and attributes

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = node.func
        name = name_of(function)
        if isinstance(function, ast.Attribute) and name in STRING_METHODS and not node.args:
            # The commonest calls in code that reads text, such as `line.split()`, take a shorter way.
            function.value = _through("text", self.visit(function.value))
            node.keywords = [self.visit(keyword) for keyword in node.keywords]
            return node
        # Bytes that are spelled out in the call of a library's function are meant for one that wants bytes.
        may_want_bytes = isinstance(function, ast.Attribute) and name not in _CONTAINER_METHODS
        as_bytes = [may_want_bytes and _spells_out_bytes(argument) for argument in node.args]
        self.generic_visit(node)
        node.args = [helper_call("bytes", value) if wanted else value for value, wanted in zip(node.args, as_bytes)]
        if name in _CALLEES:
            node.func = helper_call("callee", node.func)
        elif isinstance(function, ast.Attribute) and name in ("get", "setdefault") and node.args:
            node.args[0] = _through("lookup_key" if name == "get" else "text", node.args[0])
        elif isinstance(function, ast.Name) and name in _LOOPING and node.args:
            node.args[0] = _through("iterable", node.args[0])
        elif isinstance(function, ast.Name) and name == "print" and "print_function" not in self._features:
            node.func = load("__python2_print__")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and node.attr in self._attributes:
            node.value = helper_call("owner", node.value, ast.Constant(node.attr))
        return node
