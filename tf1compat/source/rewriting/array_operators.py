"""The rewrite of `a[[rows, columns]]` and `a == []`, whose meaning changed in NumPy 1.23 and 1.25.

An operator of `ndarray` cannot be replaced for old code alone, so the old code is rewritten as it is compiled:
where the other operand may be a list, `a` becomes `with_old_operators(a)`.
"""

import ast
from typing import Optional, Set

from tf1compat.source.nodes import called_name, index_of, name_of
from tf1compat.source.rewriting.building import Rewriter, imports_numba

#: Calls that give a list, or did so on Python 2 or NumPy 1.
_LIST_MAKERS = frozenset({"list", "map", "meshgrid", "tolist", "zip"})


def keep_old_array_operators(tree: ast.Module) -> ast.Module:
    """Rewrite a module so that arrays treat lists as they did."""
    return _ArrayOperators(tree).rewrite(tree)


class _ArrayOperators(Rewriter):
    def __init__(self, tree: ast.Module) -> None:
        super().__init__("tf1compat.old_libs.numpy.operators")
        self._list_names, self._uses_numba = _names_of_lists(tree), imports_numba(tree)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if self._uses_numba:  # It may be given any function.
            return node
        outer_names = self._list_names
        self._list_names = outer_names | {parameter.arg for parameter in node.args.args}  # Any may be given a list.
        self.generic_visit(node)
        self._list_names = outer_names
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if _looks_like_list(index_of(node), self._list_names):
            node.value = self.call("with_old_operators", node.value, at=node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            if isinstance(node.comparators[0], ast.List):
                node.left = self.call("with_old_operators", node.left, at=node.left)
        return node


def _names_of_lists(tree: ast.Module) -> Set[str]:
    """Return the names of the functions that return a list, and of the variables that get one, in any scope."""
    names = set(_LIST_MAKERS)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            results = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
            if any(_looks_like_list(result, names) for result in results):
                names.add(function.name)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and _looks_like_list(node.value, names):
            names.update(filter(None, map(name_of, node.targets)))
    return names


def _looks_like_list(node: Optional[ast.AST], list_names: Set[str]) -> bool:
    if isinstance(node, ast.BinOp):
        return _looks_like_list(node.left, list_names) or _looks_like_list(node.right, list_names)
    return isinstance(node, (ast.List, ast.ListComp)) or (name_of(node) or called_name(node)) in list_names
