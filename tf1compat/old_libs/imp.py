"""The parts of the `imp` module that old programs load their configurations and plugins with."""

import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType
from typing import IO, Any, List, Optional, Tuple

PY_SOURCE, PKG_DIRECTORY = 1, 5


def load_source(name: str, pathname: str, file: Optional[IO[str]] = None) -> ModuleType:
    loader = importlib.machinery.SourceFileLoader(name, pathname)
    spec: Any = importlib.util.spec_from_file_location(name, pathname, loader=loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def find_module(name: str, path: Optional[List[str]] = None) -> Tuple[Optional[IO[str]], str, Tuple[str, str, int]]:
    spec = importlib.machinery.PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations is not None:
        return None, os.path.dirname(spec.origin), ("", "", PKG_DIRECTORY)
    return open(spec.origin), spec.origin, (".py", "r", PY_SOURCE)


def load_module(name: str, file: Optional[IO[str]], filename: str, details: Tuple[str, str, int]) -> ModuleType:
    return load_source(name, os.path.join(filename, "__init__.py") if details[2] == PKG_DIRECTORY else filename)
