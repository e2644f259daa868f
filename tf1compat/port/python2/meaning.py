"""Editing what is spelled alike in both Pythons but meant something else."""

import re
from typing import Set, Tuple, Union, cast

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.files import File
from tf1compat.port.python2 import division, lists, pickles
from tf1compat.port.python2.division import called_name
from tf1compat.port.syntax import Expression

HELPERS = "python2_support"

_GAVE_LISTS = ("filter", "map", "range", "zip")
_VIEWS = re.compile(r"(iter|view|)(keys|values|items)")
_RENAMED = {"xrange": "range", "file": "open"}

_Division = Union[cst.BinaryOperation, cst.AugAssign]


class Meaning:
    """The edits of one file, which has Python 3's syntax already."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._own_names = _bound_names(file)
        self._pickle_files = pickles.opened_for_pickles(file)
        futures = [node for node in file.parents if _is_future_import(node)]
        self._has_true_division = any("division" in syntax.code(node) for node in futures)
        #: The functions of the helper module that the edited file calls.
        self.helpers: Set[str] = set()

    def edited(self) -> cst.Module:
        self._file.transform(self._change)
        lines = list(self._file.tree.body)
        if self.helpers:
            statement = cst.parse_statement(f"from {HELPERS} import {', '.join(sorted(self.helpers))}")
            lines.insert(_end_of_imports(self._file.tree), statement)
        return self._file.tree.with_changes(body=lines)

    def _change(self, original: cst.CSTNode, updated: cst.CSTNode) -> cst.CSTNode:
        if _is_division(original) and not self._has_true_division:
            return self._divided(cast(_Division, original), cast(_Division, updated))
        if isinstance(original, cst.Call) and isinstance(updated, cst.Call):
            if isinstance(updated.func, cst.Attribute):
                return self._method_call(original, updated, updated.func)
            if isinstance(updated.func, cst.Name) and updated.func.value not in self._own_names:
                return self._builtin_call(original, updated, updated.func.value)
        return updated

    def _divided(self, original: _Division, node: _Division) -> cst.CSTNode:
        rounds_down = division.rounds_down(*_operands(original))
        if rounds_down is None:
            operands = [_without_parentheses(operand) for operand in _operands(node)]
            if isinstance(node, cst.AugAssign):
                return cst.Assign([cst.AssignTarget(node.target)], self._helper("old_divide_in_place", *operands))
            return self._helper("old_divide", *operands)
        if not rounds_down:
            return node
        floor = cst.FloorDivideAssign if isinstance(node, cst.AugAssign) else cst.FloorDivide
        spaces = node.operator.whitespace_before, node.operator.whitespace_after
        return node.with_changes(operator=floor(*spaces))

    def _builtin_call(self, original: cst.Call, call: cst.Call, name: str) -> Expression:
        if original in self._pickle_files:
            call = pickles.in_binary_mode(call)
        if name in _RENAMED:
            return call.with_changes(func=cst.Name(_RENAMED[name]))
        if name in _GAVE_LISTS:
            return self._as_list(original, call)
        if name in ("round", "cmp"):
            return call.with_changes(func=self._helper({"round": "old_round"}.get(name, name)).func)
        return call

    def _method_call(self, original: cst.Call, call: cst.Call, method: cst.Attribute) -> Expression:
        name, view = method.attr.value, _VIEWS.fullmatch(method.attr.value)
        user = self._file.parents[self._file.parents[original]]
        if view and not call.args and name not in self._own_names:
            call = call.with_changes(func=method.with_changes(attr=cst.Name(view[2])))
            if view[1] == "iter" and called_name(user) == "next":
                return syntax.call("iter", call)
            return call if view[1] else self._as_list(original, call)
        if pickles.pickling(call) in ("load", "loads") and len(call.args) == 1:
            return call.with_changes(args=[*call.args, syntax.argument(syntax.string("latin1"), "encoding")])
        if syntax.code(method) in ("math.ceil", "math.floor") and called_name(user) not in ("int", "float"):
            return syntax.call("float", call)
        if name == "decode" and _names_encoding(call):
            return self._helper("decoded", method.value, *(given.value for given in call.args))
        if name == "encode" and _names_encoding(call) and called_name(user) == "print":
            return method.value
        return call

    def _as_list(self, original: cst.Call, call: cst.Call) -> Expression:
        return syntax.call("list", call) if lists.needs_list(original, self._file.parents) else call

    def _helper(self, name: str, *arguments: Expression) -> cst.Call:
        self.helpers.add(name)
        return syntax.call(name, *arguments)


def _is_division(node: cst.CSTNode) -> bool:
    return isinstance(getattr(node, "operator", None), (cst.Divide, cst.DivideAssign))


def _without_parentheses(node: Expression) -> Expression:
    return node.with_changes(lpar=(), rpar=()) if isinstance(node, cst.BinaryOperation) else node


def _operands(node: _Division) -> Tuple[Expression, Expression]:
    return (node.target, node.value) if isinstance(node, cst.AugAssign) else (node.left, node.right)


def _is_future_import(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.ImportFrom) and getattr(node.module, "value", None) == "__future__"


def _names_encoding(call: cst.Call) -> bool:
    """Return whether the first argument is the name of an encoding, as it is not for a model's `decode`."""
    first = call.args[0].value if call.args else None
    return isinstance(first, cst.SimpleString) and bool(re.match(r"(?i)utf|ascii|latin|iso|gb|cp\d", first.raw_value))


def _bound_names(file: File) -> Set[str]:
    """Return the names that the file defines anywhere, and that so may not be the builtin of that name."""
    functions = [node for node in file.parents if isinstance(node, (cst.FunctionDef, cst.Lambda))]
    methods = {
        node.name.value for node in functions if isinstance(node, cst.FunctionDef) and _VIEWS.fullmatch(node.name.value)
    }
    return syntax.assigned_names(file.tree) | methods


def _end_of_imports(tree: cst.Module) -> int:
    """Return the position after the docstring and the imports with which a module begins."""
    for position, line in enumerate(tree.body):
        first = line.body[0] if isinstance(line, cst.SimpleStatementLine) else None
        is_string = isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString)
        if not (is_string or isinstance(first, (cst.Import, cst.ImportFrom))):
            return position
    return len(tree.body)
