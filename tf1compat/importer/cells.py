"""Compiling and running the cells of a notebook one after another, as its kernel would."""

import linecache
import re
from types import CodeType
from typing import Iterable, Set, Tuple

from tf1compat.source.compiling import compile_python2, compile_python3


class CellCompiler:
    """Compiles cells for one namespace. What one cell imports from `__future__` holds in those after it."""

    def __init__(self, namespace: dict, is_python2: bool) -> None:
        self._is_python2 = is_python2
        self._features: Set[str] = set()
        if is_python2:
            from tf1compat.old_libs.python2.runtime import python2_builtins

            namespace["__builtins__"] = python2_builtins()

    def compile(self, text: str, name: str) -> CodeType:
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        if not self._is_python2:
            return compile_python3(text.encode(), name, may_be_python2=False)
        from tf1compat.old_libs.python2 import attributes

        inherited = frozenset(self._features)
        for imported in re.findall(r"(?m)^from +__future__ +import +(\([^)]*|.*)", text):
            self._features.update(re.findall(r"\w+", imported))
        return compile_python2(text.encode(), name, attributes.NAMES, inherited)


def run_cells(cells: Iterable[Tuple[str, str]], namespace: dict, is_python2: bool) -> None:
    """Run cells that are given by their names and their plain Python."""
    compiler = CellCompiler(namespace, is_python2)
    for name, text in cells:
        exec(compiler.compile(text, name), namespace)
