"""Showing a library the TensorFlow that it was written for, without changing the real one.

The library's modules are run with an `__import__` of their own, which hands out stand-ins for some modules.
"""

import builtins
import functools
import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, Callable, Mapping, Optional

from tf1compat import patching
from tf1compat.proxies import overlay


class Bridge:
    """An import finder for `package`. `stand_ins` is called on first need, and gives modules by their names."""

    def __init__(self, package: str, stand_ins: Callable[[], Mapping[str, Any]]) -> None:
        self._package = package
        self._stand_ins = functools.lru_cache(maxsize=None)(stand_ins)

    def attach(self) -> None:
        if self not in sys.meta_path:
            why = "The library imports names that today's TensorFlow has moved or dropped."
            patching.add_finder(self, when=f"{self._package} is imported", why=why)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] == self._package else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self._import)
        return spec

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        stand_ins = self._stand_ins()
        if not fromlist:
            root = builtins.__import__(name, globals, locals, fromlist, level)
            return stand_ins.get(root.__name__, root)
        if name in stand_ins:
            return stand_ins[name]
        members = {it: stand_ins[f"{name}.{it}"] for it in fromlist if f"{name}.{it}" in stand_ins}
        module = builtins.__import__(name, globals, locals, [it for it in fromlist if it not in members], level)
        return overlay(importlib.import_module(name), **members) if members else module


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, import_statement: Callable[..., Any]) -> None:
        super().__init__(name, path)
        self._import_statement = import_statement

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import_statement}
        super().exec_module(module)
