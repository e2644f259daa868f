"""Loading the user's own modules, each in the dialect that it was written in."""

import sys
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Callable, Optional, Tuple

from tf1compat import patching
from tf1compat.importer.settings import Settings
from tf1compat.old_libs.python2 import fallbacks
from tf1compat.source import dialects
from tf1compat.source.compiling import compile_python2, compile_python3
from tf1compat.source.modules import read_module
from tf1compat.source.parsing import read_as_either


class OldSourceLoader(SourceFileLoader):
    """Loads a module with its old meaning. It leaves `__pycache__` alone, whose bytecode is plain Python's."""

    def __init__(self, name: str, path: str, settings: Settings) -> None:
        super().__init__(name, path)
        self._settings = settings

    def code_for(self, module: ModuleType) -> Tuple[CodeType, bool]:
        """Give `module` the builtins that its code needs. Return that code, and whether it is Python 2."""
        source = self.get_data(self.path)
        prefer_python2 = reads_as_python2(self.path, self._settings)
        code, is_python2 = read_as_either(
            lambda: self._as_python3(source), lambda: self._as_python2(source), prefer_python2
        )
        if is_python2:
            from tf1compat.old_libs.python2.evaluation import python2_builtins

            vars(module)["__builtins__"] = python2_builtins()
            if not self._settings.is_python2:
                fallbacks.warn_of_python2(self.path)
        elif dialects.needs_builtins(read_module(Path(self.path)), fallbacks.BUILTINS):
            vars(module)["__builtins__"] = fallbacks.fallback_builtins()
        return code, is_python2

    def exec_module(self, module: ModuleType) -> None:
        exec(self.code_for(module)[0], vars(module))

    def _as_python3(self, source: bytes) -> CodeType:
        may_be_python2 = self._settings.dialect_is_unknown and dialects.own_sign(read_module(Path(self.path))) is None
        return compile_python3(source, self.path, may_be_python2)

    def _as_python2(self, source: bytes) -> CodeType:
        from tf1compat.old_libs.python2 import attributes

        return compile_python2(source, self.path, attributes.NAMES)


def reads_as_python2(path: str, settings: Settings) -> bool:
    """Return whether a file is read as Python 2. It has the program's dialect, unless it could not run in that."""
    sign = dialects.own_sign(read_module(Path(path)))
    if sign is None or (settings.python2 is not None and not sign.strength.is_syntax):
        return settings.is_python2
    return sign.strength.is_python2


@dataclass(frozen=True, eq=False)
class OldSourceFinder:
    """An import finder that finds what `finder` would, and gives our loader to the modules that `is_wanted` picks."""

    finder: Any
    is_wanted: Callable[[ModuleSpec], bool]
    settings: Callable[[], Settings]

    def attach(self, when: str) -> None:
        why = "The module is compiled with the meaning that its Python gave it."
        patching.add_finder(self, when=when, why=why, position=sys.meta_path.index(self.finder))

    def find_spec(self, name: str, path: object = None, target: object = None) -> Optional[ModuleSpec]:
        spec = self.finder.find_spec(name, path, target)
        if spec is not None and self.is_wanted(spec):
            spec.loader = OldSourceLoader(name, spec.origin, self.settings())
        return spec
