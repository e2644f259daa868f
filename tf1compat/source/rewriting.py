"""Rewrites of a syntax tree that keep the old meaning of what both Python 2 and early Python 3 could write."""

import ast
import copy
from typing import Dict, List, Optional, Set, Union

from tf1compat.source.nodes import called_name, constant, future_features, index_of, name_of

#: Calls that give a list, or did so on Python 2 or NumPy 1.
_LIST_MAKERS = frozenset({"list", "map", "meshgrid", "tolist", "zip"})


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def helper_call(helper: str, *args: ast.expr) -> ast.Call:
    """Build a call of a helper that Python 2 code has among its builtins; see `old_libs.python2.runtime`."""
    return ast.Call(load(f"__python2_{helper}__"), list(args), [])


def insert_at_top(scope: Union[ast.Module, ast.FunctionDef], statements: List[ast.stmt]) -> None:
    """Insert statements into a module or a function, after its docstring and its imports from `__future__`."""
    position = 0 if ast.get_docstring(scope) is None else 1
    while position < len(scope.body) and getattr(scope.body[position], "module", None) == "__future__":
        position += 1
    scope.body[position:position] = statements


def _imports_numba(tree: ast.Module) -> bool:
    """Return whether a module imports Numba, which compiles bytecode and could not follow the call of a helper."""
    imports = (node for node in ast.walk(tree) if isinstance(node, (ast.alias, ast.ImportFrom)))
    names = (node.name if isinstance(node, ast.alias) else node.module or "" for node in imports)
    return any(name.partition(".")[0] == "numba" for name in names)


class _Rewriter(ast.NodeTransformer):
    """A rewrite that calls helpers from one module of `old_libs`, and imports them itself. It keeps line numbers."""

    def __init__(self, helpers_module: str) -> None:
        self._helpers_module = helpers_module
        self._aliases: Dict[str, str] = {}

    def rewrite(self, tree: ast.Module) -> ast.Module:
        self.visit(tree)
        if self._aliases:
            helpers = ast.ImportFrom(self._helpers_module, [ast.alias(*pair) for pair in self._aliases.items()], 0)
            # They are declared global for an `exec` with locals of its own.
            insert_at_top(tree, [ast.Global(list(self._aliases.values())), helpers])
        return ast.fix_missing_locations(tree)

    def call(self, helper: str, *args: ast.expr, at: ast.AST) -> ast.Call:
        alias = self._aliases.setdefault(helper, f"__tf1compat_{helper}__")
        return ast.copy_location(ast.Call(load(alias), list(args), []), at)


def end_generators_on_stop_iteration(tree: ast.Module) -> ast.Module:
    """Rewrite a module so that a StopIteration ends the generator in which it is raised, as before PEP 479."""
    if "generator_stop" in future_features(tree):
        return tree
    return _Generators("tf1compat.old_libs.stdlib").rewrite(tree)


class _Generators(_Rewriter):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        # A context manager is handed the exceptions of its `with` block, and must not swallow a StopIteration.
        if any(map(_yields, node.body)) and "contextmanager" not in map(name_of, node.decorator_list):
            start = 0 if ast.get_docstring(node) is None else 1
            result = ast.Attribute(load("__stop__"), "value", ast.Load())
            handler = ast.ExceptHandler(load("StopIteration"), "__stop__", [ast.Return(result)])
            guarded = ast.Try(node.body[start:], [handler], [], [])
            node.body[start:] = [ast.copy_location(guarded, node.body[start])]
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        return self.call("until_stop_iteration", node, at=node) if _may_raise_stop_iteration(node) else node


def _yields(node: ast.AST) -> bool:
    """Return whether a statement yields in the function that it belongs to."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        return False
    return isinstance(node, (ast.Yield, ast.YieldFrom)) or any(map(_yields, ast.iter_child_nodes(node)))


def _may_raise_stop_iteration(expression: ast.GeneratorExp) -> bool:
    """Return whether a generator expression calls anything as it runs. An async one never had the old rule."""
    first, *others = expression.generators
    inner = [node for part in (expression.elt, *first.ifs, *others) for node in ast.walk(part)]
    if any(loop.is_async for loop in expression.generators) or any(isinstance(node, ast.Await) for node in inner):
        return False
    return any(isinstance(node, ast.Call) for node in inner)


def watch_divisions(tree: ast.Module) -> ast.Module:
    """Rewrite each `/` that may divide two integers, so that it warns if Python 2 would have rounded down."""
    if "division" in future_features(tree) or _imports_numba(tree):
        return tree
    return _Divisions("tf1compat.old_libs.python2.fallbacks").rewrite(tree)


class _Divisions(_Rewriter):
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


def keep_old_array_operators(tree: ast.Module) -> ast.Module:
    """Rewrite a module so that `a[[rows, columns]]` and `a == []` mean what they did until NumPy 1.23 and 1.25.

    An operator of `ndarray` cannot be replaced for old code alone. So where the other operand may be a list, `a`
    becomes `with_old_operators(a)`.
    """
    return _ArrayOperators(tree).rewrite(tree)


class _ArrayOperators(_Rewriter):
    def __init__(self, tree: ast.Module) -> None:
        super().__init__("tf1compat.old_libs.numpy.operators")
        self._list_names, self._uses_numba = _names_of_lists(tree), _imports_numba(tree)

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
