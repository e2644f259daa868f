"""The rewrite that lets a StopIteration end a generator, as it did until Python 3.7 (PEP 479)."""

import ast

from tf1compat.source.nodes import future_features, name_of
from tf1compat.source.rewriting.building import Rewriter, load


def end_generators_on_stop_iteration(tree: ast.Module) -> ast.Module:
    """Rewrite a module so that a StopIteration ends the generator in which it is raised."""
    if "generator_stop" in future_features(tree):
        return tree
    return _Generators("tf1compat.old_libs.stdlib").rewrite(tree)


class _Generators(Rewriter):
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
