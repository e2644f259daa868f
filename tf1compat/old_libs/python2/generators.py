"""Until Python 3.7 (PEP 479), a StopIteration that was raised inside a generator ended it. Now it is an error."""

import ast
from typing import Iterator, List, Set, TypeVar

Item = TypeVar("Item")

_HELPER = "__until_stop_iteration__"


def end_generators_on_stop_iteration(tree: ast.Module) -> ast.Module:
    """Rewrites a module so that a StopIteration ends the generator in which it is raised.

    Line numbers are kept, and the result needs no special builtins.
    """
    if "generator_stop" in future_features(tree):
        return tree
    generators = _Generators()
    generators.visit(tree)
    if generators.uses_helper:
        helper = ast.ImportFrom(__name__, [ast.alias(until_stop_iteration.__name__, _HELPER)], 0)
        insert_at_top(tree, [ast.Global([_HELPER]), helper])  # Global, for `exec` with locals of its own.
    return ast.fix_missing_locations(tree)


def until_stop_iteration(generator: Iterator[Item]) -> Iterator[Item]:
    """Yields from a generator expression, and ends where a StopIteration is raised in it."""
    try:
        yield from generator
    except RuntimeError as error:
        from_deeper_frame = error.__traceback__ is not None and error.__traceback__.tb_next is not None
        if from_deeper_frame or not isinstance(error.__cause__, StopIteration):
            raise


def future_features(tree: ast.Module) -> Set[str]:
    """The names that a module imports from `__future__`."""
    return {
        alias.name
        for statement in tree.body
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        for alias in statement.names
    }


def insert_at_top(tree: ast.Module, statements: List[ast.stmt]) -> None:
    """Inserts statements after a module's docstring and its imports from `__future__`."""
    position = 0 if ast.get_docstring(tree) is None else 1
    while position < len(tree.body) and getattr(tree.body[position], "module", None) == "__future__":
        position += 1
    tree.body[position:position] = statements


class _Generators(ast.NodeTransformer):
    uses_helper = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        # A context manager is handed the exceptions of its `with` block, and must not swallow a StopIteration.
        if any(map(_yields, node.body)) and not any(map(_is_contextmanager, node.decorator_list)):
            start = 0 if ast.get_docstring(node) is None else 1
            result = ast.Attribute(ast.Name("__stop__", ast.Load()), "value", ast.Load())
            handler = ast.ExceptHandler(ast.Name("StopIteration", ast.Load()), "__stop__", [ast.Return(result)])
            guarded = ast.Try(node.body[start:], [handler], [], [])
            node.body[start:] = [ast.copy_location(guarded, node.body[start])]
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        if not _may_raise_stop_iteration(node):
            return node
        self.uses_helper = True
        return ast.copy_location(ast.Call(ast.Name(_HELPER, ast.Load()), [node], []), node)


def _yields(node: ast.AST) -> bool:
    """Whether a statement yields in the function that it belongs to."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        return False
    return isinstance(node, (ast.Yield, ast.YieldFrom)) or any(map(_yields, ast.iter_child_nodes(node)))


def _is_contextmanager(decorator: ast.expr) -> bool:
    return "contextmanager" in (getattr(decorator, "id", None), getattr(decorator, "attr", None))


def _may_raise_stop_iteration(expression: ast.GeneratorExp) -> bool:
    """Whether a generator expression calls anything while it runs. An asynchronous one never had the old rule."""
    first, *others = expression.generators
    inner = [node for part in (expression.elt, *first.ifs, *others) for node in ast.walk(part)]
    if any(loop.is_async for loop in expression.generators) or any(isinstance(node, ast.Await) for node in inner):
        return False
    return any(isinstance(node, ast.Call) for node in inner)
