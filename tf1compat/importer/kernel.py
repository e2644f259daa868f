"""`%load_ext tf1compat`: the emulation in a live IPython kernel, with cells in Python 2."""

import ast
import re
import sys
from pathlib import Path
from typing import Any, List

from tf1compat.errors import UsageError
from tf1compat.importer import installation
from tf1compat.importer.cells import CellCompiler
from tf1compat.source import reading
from tf1compat.source.files import SourceText


class Kernel:
    """Runs cells as Python 2 if the settings say so, or from the first one that only Python 2 accepts."""

    def __init__(self, shell: Any) -> None:
        self._shell, self._count = shell, 0
        self._python2: Any = None
        shell.register_magic_function(_tensorflow_version, magic_name="tensorflow_version")
        shell.input_transformers_post.append(self._transform)
        shell.push({"_tf1compat_cell": self._run}, interactive=False)

    def _transform(self, lines: List[str]) -> List[str]:
        text, settings = "".join(lines), installation.current_settings()
        if settings.python2 is False or text.startswith("_tf1compat_cell("):
            return lines
        if not settings.is_python2 and self._python2 is None:
            try:
                if reading.parse(SourceText(text), "cell").python2_line is None:
                    return lines
            except SyntaxError:
                return lines
        return [f"_tf1compat_cell({text!r})\n"]

    def _run(self, text: str) -> object:
        """Run a cell, and return the value of its last line for the notebook to show."""
        namespace = self._shell.user_ns
        if self._python2 is None:
            if not installation.current_settings().is_python2:
                print("tf1compat: running this cell and those after it as Python 2", file=sys.stderr)
                installation.apply(installation.current_settings().with_options(python2=True))
            self._python2 = CellCompiler(namespace, is_python2=True)
        self._count += 1
        exec(self._python2.compile(_keeping_result(text), f"{Path.cwd() / 'notebook'}[cell {self._count}]"), namespace)
        return namespace.pop("_tf1compat_result", None)


def _keeping_result(text: str) -> str:
    """Return a cell whose last statement, if it is an expression, is assigned to `_tf1compat_result`."""
    lines = text.splitlines(keepends=True)
    for statement in reading.parse(SourceText(text), "cell").tree.body[-1:]:
        line = lines[statement.lineno - 1]
        if isinstance(statement, ast.Expr) and not re.match(r"\s|(print|exec)\b|.*;", line):
            lines[statement.lineno - 1] = f"_tf1compat_result = {line}"
    return "".join(lines)


def _tensorflow_version(line: str) -> None:
    """Stand for Colab's magic, with which a notebook asked for TensorFlow 1."""
    if line.strip() and not line.strip().startswith("1"):
        raise UsageError(
            f"tf1compat gives this notebook TensorFlow 1, and not {line.strip()}: remove %load_ext tf1compat"
        )
