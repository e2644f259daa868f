"""Python 2's import statement: siblings first, and modules under their old names."""

import builtins
import importlib.machinery
import sys
from typing import Any, Optional, Sequence

from tf1compat.old_libs.python2 import Namespace
from tf1compat.source.python2.names import RENAMED_MODULES


def import_statement(
    name: str,
    globals: Optional[Namespace] = None,
    locals: Optional[Namespace] = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> Any:
    """Import as Python 2's `__import__` did."""
    importer = globals or sys._getframe(1).f_globals
    if level <= 0:
        level = int("__implicit_relative_imports__" in importer and is_sibling(name, importer))
    if level == 0 and name in RENAMED_MODULES:
        # With a fromlist, a dotted name gives the module itself and not its top package.
        name, fromlist = new_name(name), fromlist or ["__name__"]
    if level == 0 and "__file__" not in importer:  # Code from `exec` belongs to the program, so it is old.
        importer = {"__name__": "__main__", "__builtins__": importer.get("__builtins__")}
    module = builtins.__import__(name, importer, locals, fromlist, level)
    if level == 0:
        _adapt_library(name.partition(".")[0])
    return module


def _adapt_library(package: str) -> None:
    """Teach a library that Python 2 code has just imported about that code's strings and dicts."""
    if package in ("keras", "tensorflow") and "tensorflow" in sys.modules:
        from tf1compat.old_libs.python2.library.tensorflow import adapt_tensorflow

        adapt_tensorflow()
    elif package == "yaml":
        from tf1compat.old_libs.python2.library.documents import teach_yaml

        teach_yaml()


def new_name(old_name: str) -> str:
    import six.moves

    return getattr(six.moves, RENAMED_MODULES[old_name]).__name__


def is_sibling(name: str, importer: Namespace) -> bool:
    """Return whether the package of the module with these globals has a module of this name."""
    package = sys.modules.get(importer.get("__package__") or "")
    if package is None:
        return False
    spec = importlib.machinery.PathFinder.find_spec(name.partition(".")[0], package.__path__)
    # A folder without __init__.py was no package then.
    return spec is not None and spec.has_location
