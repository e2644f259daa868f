"""Loading the user's own modules, which may be Python 2."""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Optional, Tuple

from tf1compat.environment.python2 import traces
from tf1compat.environment.python2.dialects import read_as_either
from tf1compat.importer.settings import Settings
from tf1compat.importer.sides import Sides


class OldSourceLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, python2: bool) -> None:
        super().__init__(name, path)
        #: Whether source that both Pythons accept is Python 2.
        self.python2 = python2

    def code_for(self, module: ModuleType) -> Tuple[CodeType, bool]:
        """The code to run in `module`, and whether it is Python 2; if so, `module` gets the builtins for it."""
        source = self.get_data(self.path)
        prefer_python2 = self.python2 or traces.imports_python2_module(source)
        code, is_python2 = read_as_either(self._as_python3, self._as_python2, prefer_python2)
        if is_python2:
            from tf1compat.environment.python2.runtime import python2_builtins

            vars(module)["__builtins__"] = python2_builtins()
        elif traces.uses_python2_builtin(source):
            vars(module)["__builtins__"] = traces.lent_builtins()
        return code, is_python2

    def exec_module(self, module: ModuleType) -> None:
        code, is_python2 = self.code_for(module)
        if is_python2 and not self.python2:
            traces.warn_of_python2(self.path)
        exec(code, vars(module))

    def _as_python3(self) -> Any:
        if self.name == "__main__":  # Python keeps no bytecode for a script.
            return self.source_to_code(self.get_data(self.path), self.path)
        return self.get_code(self.name)

    def _as_python2(self) -> CodeType:
        from tf1compat.environment.python2.compilation import compile_python2

        return compile_python2(self.get_data(self.path), self.path)


class OldSourceFinder:
    """Finds what Python's own path finder would, and gives the user's modules our loader."""

    sides = Sides(Settings())
    python2 = False

    def attach(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        spec: Any = PathFinder.find_spec(name, path, target)
        if spec is not None and type(spec.loader) is SourceFileLoader and self.sides.is_users_module(name, spec.origin):
            spec.loader = OldSourceLoader(name, spec.origin, self.python2)
        return spec
