"""Keeping the old meaning of a file that the program loads by its path, such as a configuration or a plugin."""

import os
import runpy
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, Callable, Dict, Optional

from tf1compat import locations, patching
from tf1compat.importer.classify import ModuleClassifier
from tf1compat.importer.loading import OldSourceLoader
from tf1compat.importer.settings import Settings


def attach(classifier: Callable[[], ModuleClassifier], settings: Callable[[], Settings]) -> None:
    """Send `runpy.run_path` and Python's loader of source files through our loader. No import finder sees them."""
    plain_exec, plain_run = SourceFileLoader.exec_module, runpy.run_path

    def is_wanted(name: str, path: str) -> bool:
        """Leave alone the files that a modern library loads for itself, as AutoGraph does with its output."""
        return classifier().is_users_module(name, path) and classifier().is_old_frame(locations.calling_frame())

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        path = os.path.abspath(loader.path)
        # A subclass compiles the source in its own way.
        if type(loader) is SourceFileLoader and is_wanted(loader.name, path):
            OldSourceLoader(loader.name, path, settings()).exec_module(module)
        else:
            plain_exec(loader, module)

    def run_path(
        path_name: str, init_globals: Optional[Dict[str, Any]] = None, run_name: Optional[str] = None
    ) -> Dict[str, Any]:
        name, path = run_name or "<run_path>", os.path.abspath(path_name)
        if not (path.endswith(".py") and is_wanted(name, path)):
            return plain_run(path_name, init_globals, run_name)
        module = ModuleType(name)
        code, _ = OldSourceLoader(name, path, settings()).code_for(module)
        names = {**vars(module), **(init_globals or {})}
        run_as_module = runpy._run_module_code  # type: ignore[attr-defined]
        return run_as_module(code, names, name, None, name.rpartition(".")[0], os.fspath(path_name))

    when, why = "old code loads one of the user's files by its path", "It is compiled with its old meaning."
    patching.patch(SourceFileLoader, "exec_module", exec_module, when=when, why=why)
    patching.patch(runpy, "run_path", run_path, when=when, why=why)
