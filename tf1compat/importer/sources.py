"""Loading the user's own modules, each in the dialect that it was written in."""

import ast
import importlib.util
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Optional, Tuple

from tf1compat.environment.numpy.operators import keep_old_array_operators
from tf1compat.environment.python2 import fallbacks
from tf1compat.environment.python2.generators import end_generators_on_stop_iteration
from tf1compat.importer.division import watch_divisions
from tf1compat.importer.settings import Settings
from tf1compat.importer.sides import Sides
from tf1compat.source import dialects
from tf1compat.source.modules import read_module
from tf1compat.source.parsing import parse_python3, read_as_either


class OldSourceLoader(SourceFileLoader):
    """It neither reads nor writes `__pycache__`, whose bytecode is that of plain Python."""

    def __init__(self, name: str, path: str, settings: Settings) -> None:
        super().__init__(name, path)
        self._settings = settings

    def code_for(self, module: ModuleType) -> Tuple[CodeType, bool]:
        """The code to run in `module`, and whether it is Python 2. It gives `module` the builtins for that code."""
        source = self.get_data(self.path)
        prefer_python2 = reads_as_python2(self.path, self._settings)
        code, is_python2 = read_as_either(
            lambda: self._as_python3(source), lambda: self._as_python2(source), prefer_python2
        )
        if is_python2:
            from tf1compat.environment.python2.runtime import python2_builtins

            vars(module)["__builtins__"] = python2_builtins()
        elif dialects.needs_builtins(read_module(Path(self.path)), fallbacks.BUILTINS):
            vars(module)["__builtins__"] = fallbacks.fallback_builtins()
        return code, is_python2

    def exec_module(self, module: ModuleType) -> None:
        code, is_python2 = self.code_for(module)
        if is_python2 and not self._settings.is_python2:
            fallbacks.warn_of_python2(self.path)
        exec(code, vars(module))

    def _as_python3(self, source: bytes) -> CodeType:
        try:
            text = importlib.util.decode_source(source)
        except UnicodeDecodeError:
            return self.source_to_code(source, self.path)  # It fails with Python's own message.
        tree: ast.Module = end_generators_on_stop_iteration(parse_python3(text, self.path))
        tree = keep_old_array_operators(tree)
        if self._settings.dialect_is_unknown and dialects.own_sign(read_module(Path(self.path))) is None:
            tree = watch_divisions(tree)
        return compile(tree, self.path, "exec", dont_inherit=True)

    def _as_python2(self, source: bytes) -> CodeType:
        from tf1compat.environment.python2.compilation import compile_python2

        return compile_python2(source, self.path)


def reads_as_python2(path: str, settings: Settings) -> bool:
    """Whether a file is read as Python 2. It has the program's dialect, unless it could never have run in that one."""
    sign = dialects.own_sign(read_module(Path(path)))
    if sign is None or (settings.python2 is not None and not sign.strength.is_syntax):
        return settings.is_python2
    return sign.strength.is_python2


class OldSourceFinder:
    """Finds what Python's own path finder would, and gives the user's modules our loader."""

    settings = Settings()
    sides = Sides(settings)

    def attach(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        spec: Any = PathFinder.find_spec(name, path, target)
        if spec is not None and type(spec.loader) is SourceFileLoader and self.sides.is_users_module(name, spec.origin):
            spec.loader = OldSourceLoader(name, spec.origin, self.settings)
        return spec
