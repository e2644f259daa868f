"""Shows a library the TensorFlow that it was written for, without changing the real one.

The library's modules are run with an `__import__` of their own, which hands out stand-ins for some modules.
"""

import builtins
import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Mapping, Optional, Sequence

from tf1compat import patching, targets
from tf1compat.aliases import Function
from tf1compat.proxies import overlay

Names = Optional[Mapping[str, object]]


class Bridge:
    """An import finder for `package`. `stand_ins` names a dict of modules by name, which is loaded on first need."""

    def __init__(self, package: str, stand_ins: str) -> None:
        self._package, self._stand_ins = package, stand_ins

    def attach(self) -> None:
        if self not in sys.meta_path:
            why = "The library imports names that today's TensorFlow has moved or dropped."
            patching.add_finder(self, when=f"{self._package} is imported", why=why)

    def find_spec(self, name: str, path: Optional[Sequence[str]] = None, target: object = None) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] == self._package else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self._import)
        return spec

    def _import(
        self, name: str, globals: Names = None, locals: Names = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> object:
        stand_ins = targets.load(self._stand_ins)
        if not fromlist:
            root = builtins.__import__(name, globals, locals, fromlist, level)
            return stand_ins.get(root.__name__, root)
        if name in stand_ins:
            return stand_ins[name]
        members = {member: stand_ins[f"{name}.{member}"] for member in fromlist if f"{name}.{member}" in stand_ins}
        others = [member for member in fromlist if member not in members]
        module = builtins.__import__(name, globals, locals, others, level)
        return overlay(importlib.import_module(name), **members) if members else module


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, import_statement: Function) -> None:
        super().__init__(name, path)
        self._import_statement = import_statement

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import_statement}
        super().exec_module(module)
