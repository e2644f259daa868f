"""Building the nodes that a rewrite puts into a syntax tree."""

import ast
from typing import Dict, List, Union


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


def imports_numba(tree: ast.Module) -> bool:
    """Return whether a module imports Numba, which compiles bytecode and could not follow the call of a helper."""
    imports = (node for node in ast.walk(tree) if isinstance(node, (ast.alias, ast.ImportFrom)))
    names = (node.name if isinstance(node, ast.alias) else node.module or "" for node in imports)
    return any(name.partition(".")[0] == "numba" for name in names)


class Rewriter(ast.NodeTransformer):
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
