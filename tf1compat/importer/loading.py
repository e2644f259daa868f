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
from tf1compat.source.compiling import compile_python2, compile_python3
from tf1compat.source.modules import read_module
from tf1compat.source.origins import own_sign
from tf1compat.source.reading import likelier_error


class OldSourceLoader(SourceFileLoader):
    """Loads a module with its old meaning. It leaves `__pycache__` alone, whose bytecode is plain Python's."""

    def __init__(self, name: str, path: str, settings: Settings) -> None:
        super().__init__(name, path)
        self._settings = settings

    def code_for(self, module: ModuleType) -> Tuple[CodeType, bool]:
        """Give `module` the builtins that its code needs. Return that code, and whether it is Python 2."""
        summary = read_module(Path(self.path))
        code, is_python2 = self._compile(self._settings.dialect_is_unknown and own_sign(summary) is None)
        if is_python2:
            from tf1compat.old_libs.python2.runtime import python2_builtins

            vars(module)["__builtins__"] = python2_builtins()
            if not self._settings.is_python2:
                fallbacks.warn_of_python2(self.path)
        elif any(sign.finding.subject in fallbacks.BUILTINS and not sign.context.guarded for sign in summary.signs):
            vars(module)["__builtins__"] = fallbacks.fallback_builtins()
        return code, is_python2

    def exec_module(self, module: ModuleType) -> None:
        exec(self.code_for(module)[0], vars(module))

    def _compile(self, may_be_python2: bool) -> Tuple[CodeType, bool]:
        """Compile the file in its dialect or, if that refuses it, in the other. Also return whether it is Python 2."""
        source, errors = self.get_data(self.path), {}
        prefer_python2 = reads_as_python2(self.path, self._settings)
        for is_python2 in (prefer_python2, not prefer_python2):
            try:
                if not is_python2:
                    return compile_python3(source, self.path, may_be_python2), False
                from tf1compat.old_libs.python2 import attributes

                return compile_python2(source, self.path, attributes.NAMES), True
            except SyntaxError as error:
                errors[is_python2] = error
        raise likelier_error(as_python3=errors[False], as_python2=errors[True])


def reads_as_python2(path: str, settings: Settings) -> bool:
    """Return whether a file is read as Python 2. It has the program's dialect, unless it could not run in that."""
    sign = own_sign(read_module(Path(path)))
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
