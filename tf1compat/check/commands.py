"""The commands that run the checked code."""

import ast
import shlex
from pathlib import Path
from typing import List, Mapping, Sequence

from tf1compat.check.sources import Unit
from tf1compat.emulation import DEFAULT, Version

_NOT_PROGRAMS = ("setup", "conf", "conftest", "__init__")


def starts_something(units: Sequence[Unit]) -> bool:
    """Whether a file has a `__main__` block."""
    tests = (node.test for unit in units for node in unit.tree.body if isinstance(node, ast.If))
    return any(getattr(getattr(test, "left", None), "id", None) == "__name__" for test in tests)


def does_something(units: Sequence[Unit]) -> bool:
    """Whether a file does more than define names."""
    statements = (node for unit in units for node in unit.tree.body)
    return any(
        isinstance(node, (ast.For, ast.While, ast.With))
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
        for node in statements
    )


def commands(programs: Sequence[Path], version: Version, python2: Mapping[Path, bool]) -> List[str]:
    """One command for each script, or one with SCRIPT in its place; then the first cell for notebooks."""
    words = ["tf1compat", "run"] + (["--emulate", str(version)] if version != DEFAULT else [])
    if any(is_python2 for path, is_python2 in python2.items() if path.suffix != ".ipynb"):
        words.append("--python2")
    scripts = [str(it) for it in programs if it.suffix != ".ipynb" and it.stem not in _NOT_PROGRAMS]
    has_notebooks = any(path.suffix == ".ipynb" for path in python2)
    lines = [" ".join([*words, shlex.quote(it)]) for it in scripts or ["SCRIPT"] * (not has_notebooks)]
    if has_notebooks:
        emulate = f'emulate="{version}"' if version != DEFAULT else ""
        lines.append(f"import tf1compat; tf1compat.install({emulate})  # as a notebook's first cell")
    return lines
