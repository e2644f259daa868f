"""`a[[rows, columns]]` and `a == []`, whose meaning changed in NumPy 1.23 and 1.25.

An operator of `ndarray` cannot be replaced for old code alone, so the old code is rewritten as it is compiled:
where the other operand may be a list, `a` becomes `with_old_operators(a)`.
"""

import ast
import sys
from typing import Any, Set

from tf1compat.old_libs.python2.generators import insert_at_top

_HELPER = "__with_old_operators__"
#: Calls that give a list, or did so on Python 2 or NumPy 1.
_LIST_MAKERS = frozenset({"list", "map", "meshgrid", "tolist", "zip"})
#: A list of this length or more was always taken for an array.
_MAX_DIMENSIONS = 32


def keep_old_array_operators(tree: ast.Module) -> ast.Module:
    """Rewrite a module so that arrays treat lists as they did. Line numbers are kept."""
    rewriter = _Rewriter(_names_of_lists(tree), uses_numba=any(map(_imports_numba, ast.walk(tree))))
    rewriter.visit(tree)
    if rewriter.uses_helper:
        helper = ast.ImportFrom(__name__, [ast.alias(with_old_operators.__name__, _HELPER)], 0)
        insert_at_top(tree, [ast.Global([_HELPER]), helper])
    return ast.fix_missing_locations(tree)


def with_old_operators(value: object) -> object:
    numpy = sys.modules.get("numpy")  # Importing it here would come before the program's thread settings.
    return _OldArray(value) if numpy and isinstance(value, numpy.ndarray) else value


class _OldArray:
    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, index: object) -> object:
        return self._array[_old_index(index)]

    def __setitem__(self, index: object, value: object) -> None:
        self._array[_old_index(index)] = value

    def __eq__(self, other: object) -> Any:
        try:
            return self._array == other
        except ValueError:  # The shapes do not broadcast.
            return False

    def __ne__(self, other: object) -> Any:
        try:
            return self._array != other
        except ValueError:
            return True


def _old_index(index: object) -> object:
    """A short list that holds more than numbers or names of fields stood for a tuple, with one entry for each axis."""
    if isinstance(index, list) and len(index) < _MAX_DIMENSIONS:
        for_an_axis = (list, tuple, range, sys.modules["numpy"].ndarray, slice, type(None), type(...))
        if any(isinstance(entry, for_an_axis) for entry in index):
            return tuple(index)
    return index


class _Rewriter(ast.NodeTransformer):
    def __init__(self, list_names: Set[str], uses_numba: bool) -> None:
        self._list_names, self._uses_numba = list_names, uses_numba
        self.uses_helper = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if self._uses_numba:  # It may be given this function, and could not compile the helper's call.
            return node
        outer_names = self._list_names
        self._list_names = outer_names | {parameter.arg for parameter in node.args.args}  # Any may be given a list.
        self.generic_visit(node)
        self._list_names = outer_names
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        index = getattr(node.slice, "value", None) if sys.version_info < (3, 9) else node.slice
        if _looks_like_list(index, self._list_names):
            node.value = self._wrapped(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            if isinstance(node.comparators[0], ast.List):
                node.left = self._wrapped(node.left)
        return node

    def _wrapped(self, operand: ast.expr) -> ast.expr:
        self.uses_helper = True
        return ast.copy_location(ast.Call(ast.Name(_HELPER, ast.Load()), [operand], []), operand)


def _imports_numba(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return any(alias.name.partition(".")[0] == "numba" for alias in node.names)
    return isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "numba"


def _names_of_lists(tree: ast.Module) -> Set[str]:
    """The module's functions that return a list, and its variables and attributes that get one, in any scope."""
    names = set(_LIST_MAKERS)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            results = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
            if any(_looks_like_list(result, names) for result in results):
                names.add(function.name)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and _looks_like_list(node.value, names):
            names.update(filter(None, map(_last_name, node.targets)))
    return names


def _looks_like_list(node: object, list_names: Set[str]) -> bool:
    if isinstance(node, ast.BinOp):
        return _looks_like_list(node.left, list_names) or _looks_like_list(node.right, list_names)
    return isinstance(node, (ast.List, ast.ListComp)) or _last_name(node) in list_names


def _last_name(node: object) -> str:
    """The name that ends `c`, `a.b.c` or a call of either. It is empty for any other node."""
    if isinstance(node, ast.Call):
        node = node.func
    return getattr(node, "id", "") or getattr(node, "attr", "")
