"""The import hook that hands old code the legacy namespace, and its old NumPy, SciPy and standard library.

It wraps `__import__` and `importlib.import_module` and looks at who is importing. Replacing
`sys.modules["tensorflow"]`, or patching the real module, would reach TensorFlow and modern libraries too.
"""

import builtins
import importlib
import sys
from types import ModuleType
from typing import Callable, Optional, Sequence

from tf1compat import patching
from tf1compat.errors import MissingLibraryError, MissingNameError
from tf1compat.importer.classify import ModuleClassifier
from tf1compat.importer.settings import Settings
from tf1compat.old_libs.methods import MethodRestorer
from tf1compat.old_libs.modules import views_for
from tf1compat.old_libs.python2 import Namespace
from tf1compat.old_libs.python2.fallbacks import warn_of_python2
from tf1compat.old_libs.python2.imports import is_sibling
from tf1compat.old_libs.tables import LIBRARIES
from tf1compat.source.releases import OLD_LIBRARIES


class ImportHook:
    """Creating one puts it in place for the rest of the process."""

    def __init__(self, start_tensorflow: Callable[[], None], start_numpy: Callable[[], None]) -> None:
        self.classifier = ModuleClassifier(Settings())
        self._start_tensorflow = start_tensorflow
        self._start_numpy = start_numpy
        self._starting = False
        self._methods = MethodRestorer(lambda frame: bool(self.classifier.is_old_module(frame.f_globals)))
        self._import = builtins.__import__
        self._import_module = importlib.import_module
        when, why = "old code imports", "Old code gets the old TensorFlow API and its views of other libraries."
        patching.patch(builtins, "__import__", self.import_statement, when=when, why=why)
        patching.patch(importlib, "import_module", self.import_module, when=when, why=why)

    def import_statement(
        self,
        name: str,
        globals: Optional[Namespace] = None,
        locals: Optional[Namespace] = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if level == 0:
            if name.partition(".")[0] in OLD_LIBRARIES and globals and self._is_users(globals):
                if not is_sibling(name, globals):
                    return self._old_library(name, globals, fromlist or ())
            if self._starts_tensorflow(name, globals):
                module = self._legacy_module(name, fromlist or ())
                return module if fromlist else self._legacy_module("tensorflow")
            if globals and self._wants_old_library(name, globals):
                views = views_for(globals)
                if views.covers(name):
                    module = views.import_statement(name, fromlist, self._import)
                else:
                    module = self._import(name, globals, locals, fromlist, level)
                self._methods.restore()
                if name.partition(".")[0] == "numpy":
                    self._start_numpy()
                return module
        try:
            return self._import(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            if level or not globals or not self._means_sibling(name, error, globals):
                raise
        warn_of_python2(f"The implicit relative import of {name}")
        return self._import(name, globals, locals, fromlist, 1)

    def import_module(self, name: str, package: Optional[str] = None) -> ModuleType:
        if self._starts_tensorflow(name, None):
            return self._legacy_module(name)
        return self._import_module(name, package)

    def _old_library(self, name: str, importer: Namespace, fromlist: Sequence[str]) -> ModuleType:
        """Import a library that has to be an old release, and say so if that is why the import fails."""
        try:
            module = self._import(name, importer, None, fromlist, 0)
            for member in fromlist:
                if member != "*" and not hasattr(module, member) and f"{name}.{member}" not in sys.modules:
                    raise ImportError(f"cannot import name {member!r} from {name!r}", name=name)
        except ImportError as error:
            from tf1compat.source.libraries import too_new_or_missing

            complaint = too_new_or_missing(name.partition(".")[0])
            if complaint is None:
                raise
            raise MissingLibraryError(f"{error}: {complaint}", name=error.name) from None
        return module

    def _starts_tensorflow(self, name: str, importer: Optional[Namespace]) -> bool:
        """Start TensorFlow if old code is importing it, and return whether the import gets the legacy namespace."""
        # Old code that spells it `tf1compat.v1` needs graph mode just the same.
        is_tensorflow = name.partition(".")[0] == "tensorflow"
        if not is_tensorflow and not name.startswith("tf1compat.v1"):
            return False
        is_old = self.classifier.is_old_module(importer or {})
        if is_old is None:
            is_old = self.classifier.is_old_frame(sys._getframe(1).f_back)
        if is_old:
            self._starting = True
            try:
                self._start_tensorflow()
            finally:
                self._starting = False
            self._methods.restore()
        return is_old and is_tensorflow

    def _wants_old_library(self, name: str, importer: Namespace) -> bool:
        if not (name.partition(".")[0] in LIBRARIES or views_for(importer).covers(name)):
            return False
        # The libraries that TensorFlow loads are modern, and reading up on each would slow the start.
        if self._starting and not self._is_users(importer):
            return False
        return bool(self.classifier.is_old_module(importer))

    def _means_sibling(self, name: str, error: ModuleNotFoundError, importer: Namespace) -> bool:
        is_missing = error.name == name.partition(".")[0]
        return is_missing and self._is_users(importer) and is_sibling(name, importer)

    def _is_users(self, importer: Namespace) -> bool:
        return self.classifier.is_users_module(importer.get("__name__") or "", importer.get("__file__") or "")

    @staticmethod
    def _legacy_module(name: str, fromlist: Sequence[str] = ()) -> ModuleType:
        from tf1compat.legacy import namespace

        module = namespace.import_path(name.partition(".")[2])
        # Code that finds an object by its dotted name imports ever shorter prefixes until one is a module.
        if not isinstance(module, ModuleType):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        for member in fromlist:
            try:
                if member != "*":
                    getattr(module, member)
            except MissingNameError as error:
                # Python would replace our explanation with a bare "cannot import name".
                raise ImportError(str(error), name=name) from None
        return module
