"""The import hook that hands old code the legacy namespace.

It wraps `__import__` and `importlib.import_module` and looks at who is importing. Replacing
`sys.modules["tensorflow"]`, or patching the real module, would reach TensorFlow and modern libraries too.
"""

import builtins
import importlib
import sys
from typing import Any, Callable, Optional, Sequence

from tf1compat.errors import MissingNameError
from tf1compat.importer.sides import Sides

_ROOTS = ("tensorflow", "tf1compat")


class ImportHook:
    def __init__(self, sides: Sides, start_tensorflow: Callable[[], None]) -> None:
        self.sides = sides
        self._start_tensorflow = start_tensorflow
        self._import = builtins.__import__
        self._import_module = importlib.import_module

    def attach(self) -> None:
        builtins.__import__ = self.import_statement
        importlib.import_module = self.import_module

    def import_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level == 0 and self._wants_legacy(name):
            module = self._legacy_module(name, fromlist or ())
            return module if fromlist else self._legacy_module("tensorflow")
        return self._import(name, globals, locals, fromlist, level)

    def import_module(self, name: str, package: Optional[str] = None) -> Any:
        if self._wants_legacy(name):
            return self._legacy_module(name)
        return self._import_module(name, package)

    def _wants_legacy(self, name: str) -> bool:
        root = name.partition(".")[0]
        if root not in _ROOTS or not self.sides.is_old_frame(sys._getframe(1).f_back):
            return False
        # Old code that spells it `tf1compat.v1` needs graph mode just the same.
        if root == "tensorflow" or name.startswith("tf1compat.v1"):
            self._start_tensorflow()
        return root == "tensorflow"

    @staticmethod
    def _legacy_module(name: str, fromlist: Sequence[str] = ()) -> Any:
        from tf1compat.legacy import namespace

        module = namespace.import_path(name.partition(".")[2])
        for member in fromlist:
            try:
                if member != "*":
                    getattr(module, member)
            except MissingNameError as error:
                # Python would replace our explanation with a bare "cannot import name".
                raise ImportError(str(error), name=name) from None
        return module
