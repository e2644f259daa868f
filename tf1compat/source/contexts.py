"""What decides whether a piece of code runs: the feature tests around it, and the functions that it stands in."""

import ast
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Sequence, Set, Tuple, Union

from tf1compat.source.nodes import called_name, constant, name_of

_VERSION_WORD = re.compile(r"version|py(?:thon)?_?[23]|__dict__", re.IGNORECASE)
_PROBING_FUNCTIONS = {"hasattr", "getattr", "dir", "vars"}
_ERRORS_OF_ANOTHER_VERSION = {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}
# These also catch what goes wrong in a training loop, so they mark a feature test only around a few plain statements.
_GENERAL_ERRORS = {"BaseException", "Exception", "KeyError", "LookupError", "TypeError", "ValueError"}
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.Lambda)
_CHANGE_THE_CONTEXT = (*_DEFINITIONS, ast.BoolOp, ast.ExceptHandler, ast.If, ast.IfExp, ast.Try)


class Context(NamedTuple):
    #: Whether it runs only if a test of the version, or of a feature, comes out one way.
    behind_test: bool = False
    #: Whether it is a `try`, or the fallback for one, that is ready for a name to be missing.
    in_try: bool = False
    #: Whether it is in a branch of any other `if`, or in a handler of exceptions.
    in_branch: bool = False
    #: The functions and classes that the program must refer to for it to run.
    inside: Tuple[str, ...] = ()
    #: The first line of the function that it belongs to; 0 outside any.
    function: int = 0

    @property
    def guarded(self) -> bool:
        return self.behind_test or self.in_try


def contexts_in(trees: Sequence[ast.Module], main_block: str) -> Dict[ast.AST, Context]:
    """Return the context of every node, in the order of the source.

    Code under `if __name__ == "__main__"` counts as inside a function that is named `main_block`.
    """
    contexts: Dict[ast.AST, Context] = {}
    walker = _Walker(main_block)
    pending: List[Tuple[ast.AST, Context]] = [(tree, Context()) for tree in reversed(trees)]
    while pending:
        node, context = pending.pop()
        contexts[node] = context
        pending += reversed(list(walker.children(node, context)))
    return contexts


def main_block_of(path: Path) -> str:
    """Return the name by which a `Context` refers to the `__main__` block of a file."""
    return f"__main__ of {os.path.abspath(path)}"


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and name_of(getattr(node.test, "left", None)) == "__name__"


class _Walker:
    def __init__(self, main_block: str) -> None:
        self._main_block = main_block
        #: Variables that hold the outcome of a feature test.
        self._outcomes: Set[str] = set()
        #: Functions that run without the program naming them.
        self._called_by_others: Set[ast.AST] = set()

    def children(self, node: ast.AST, context: Context) -> Iterator[Tuple[ast.AST, Context]]:
        self._take_notes(node, context)
        for field in node._fields:
            value = getattr(node, field, None)
            if field in ("ctx", "op", "ops") or not isinstance(value, (ast.AST, list)):
                continue
            children = [child for child in value if isinstance(child, ast.AST)] if isinstance(value, list) else [value]
            inner = self._context_of(node, field, context) if isinstance(node, _CHANGE_THE_CONTEXT) else context
            for child in children:
                yield child, inner
                if isinstance(child, ast.If) and isinstance(child.body[-1], ast.Return) and self._probes(child.test):
                    inner = inner._replace(behind_test=True)

    def _take_notes(self, node: ast.AST, context: Context) -> None:
        if isinstance(node, ast.Assign):
            is_flag = context.guarded and isinstance(constant(node.value), bool)
            if is_flag or self._probes(node.value):
                self._outcomes.update(target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ClassDef) and any(name_of(base) != "object" for base in node.bases):
            self._called_by_others.update(node.body)

    def _context_of(self, node: ast.AST, field: str, context: Context) -> Context:
        if isinstance(node, (ast.FunctionDef, ast.Lambda)) and field in ("args", "body"):
            context = context._replace(function=node.lineno)
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and field == "body" and self._needs_naming(node):
            return context._replace(inside=(*context.inside, node.name))
        if is_main_block(node):
            return context._replace(inside=(*context.inside, self._main_block))
        if isinstance(node, (ast.If, ast.IfExp)):
            is_switched_off = field == "body" and constant(node.test) == 0
            if is_switched_off or self._probes(node.test):
                return context._replace(behind_test=True)
            return context if field == "test" else context._replace(in_branch=True)
        if isinstance(node, ast.ExceptHandler):
            return context._replace(in_branch=True)
        if isinstance(node, ast.BoolOp) and self._probes(node):
            return context._replace(behind_test=True)
        if isinstance(node, ast.Try) and field != "finalbody" and _is_feature_test(node):
            return context._replace(in_try=True)
        return context

    def _needs_naming(self, definition: Union[ast.FunctionDef, ast.ClassDef]) -> bool:
        """Return whether a function or class can run only if the program refers to it by name."""
        is_special = definition.name.startswith("__") and definition.name.endswith("__")
        is_test = re.search(r"^[Tt]est|Test(?:s|Case)?$", definition.name) is not None
        return not (is_special or is_test or definition.decorator_list or definition in self._called_by_others)

    def _probes(self, test: ast.AST) -> bool:
        return any(
            called_name(node) in _PROBING_FUNCTIONS
            or _VERSION_WORD.search(name_of(node))
            or (isinstance(node, ast.Name) and node.id in self._outcomes)
            for node in ast.walk(test)
        )


def _is_feature_test(statement: ast.Try) -> bool:
    caught = {
        name_of(error) if handler.type else "BaseException"
        for handler in statement.handlers
        for error in getattr(handler.type, "elts", [handler.type])
    }
    if caught & _ERRORS_OF_ANOTHER_VERSION:
        return True
    has_loop = any(isinstance(node, (ast.For, ast.While)) for part in statement.body for node in ast.walk(part))
    return bool(caught & _GENERAL_ERRORS) and not has_loop
