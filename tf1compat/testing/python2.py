"""Letting pytest import test modules that are written in Python 2."""

import ast
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, Optional

from tf1compat import locations
from tf1compat.importer.sources import OldSourceLoader


class Python2Tests:
    """Takes them from pytest's loader, which parses a module itself in order to rewrite its assertions."""

    def __init__(self, pytests_finder: Any, python2: bool) -> None:
        self._pytests_finder, self._python2 = pytests_finder, python2

    def attach(self) -> None:
        if self._pytests_finder in sys.meta_path:  # It is not with --assert=plain.
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        spec = self._pytests_finder.find_spec(name, path, target)
        if spec is not None and locations.is_user_file(spec.origin) and not locations.installed_package(spec.origin):
            if self._python2 or not _is_python3(Path(spec.origin)):
                spec.loader = OldSourceLoader(name, spec.origin, self._python2)
        return spec


def _is_python3(path: Path) -> bool:
    try:
        ast.parse(path.read_bytes())
    except SyntaxError:
        return False
    return True
