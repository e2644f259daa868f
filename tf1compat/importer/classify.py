"""Deciding whether a module is old code, which sees the old API, or not."""

import threading
from types import FrameType
from typing import Any, Dict, Mapping, Optional, Tuple

from tf1compat import locations
from tf1compat.importer.settings import Settings

# TensorFlow, what we build on, and what they import.
_MODERN = frozenset(
    {"tensorflow", "tensorflow_core", "tensorflow_estimator", "tensorboard", "tf_keras", "tf_slim", "tf1compat"}
    | {"numpy", "scipy", "google", "absl", "h5py", "wrapt", "gast", "packaging", "fissix"}
    | {"importlib_metadata", "typing_extensions", "zipp"}
)
# These import a module by name for their caller, as the standard library does.
_IMPORT_HELPERS = frozenset({"_pytest", "mock", "six"})


class ModuleClassifier:
    """Tells old modules from modern ones, and remembers its answers."""

    def __init__(self, settings: Settings) -> None:
        self._named = {**dict.fromkeys(settings.legacy, True), **dict.fromkeys(settings.modern, False)}
        self._known: Dict[Tuple[str, str], Optional[bool]] = {}
        self._thread = threading.local()

    def is_old_frame(self, frame: Optional[FrameType]) -> bool:
        """Return whether the code that runs in `frame`, or on whose behalf it runs, is old."""
        while frame is not None:
            is_old = self.is_old_module(frame.f_globals)
            if is_old is not None:
                return is_old
            frame = frame.f_back
        return False

    def is_users_module(self, name: str, file: str) -> bool:
        """Return whether a module is old and the user's own, or is named as old. It reads no library to decide."""
        if locations.installed_package(file):
            return bool(self._is_named_old(name))
        return bool(self._is_old(name, file))

    def _is_named_old(self, name: str) -> Optional[bool]:
        """Return what the options say of a module or of its nearest package, or None if they name neither."""
        while name and name not in self._named:
            name = name.rpartition(".")[0]
        return self._named.get(name)

    def is_old_module(self, namespace: Mapping[str, Any]) -> Optional[bool]:
        """Return whether the module with these globals is old. None means that it acts for its caller."""
        # Under `-m`, the spec has the module's true name.
        name = getattr(namespace.get("__spec__"), "name", None) or namespace.get("__name__") or ""
        return self._is_old(name, namespace.get("__file__") or "")

    def _is_old(self, name: str, file: str) -> Optional[bool]:
        if (name, file) not in self._known:
            if getattr(self._thread, "deciding", False):  # A library that deciding itself imports.
                return False
            self._thread.deciding = True
            try:
                self._known[name, file] = self._decide(name, file)
            finally:
                self._thread.deciding = False
        return self._known[name, file]

    def _decide(self, name: str, file: str) -> Optional[bool]:
        named = self._is_named_old(name)
        if named is not None:
            return named
        if name == "__main__":  # The script, notebook or prompt, wherever it lies.
            return True
        if not file or locations.is_standard_library(file):  # Code from exec() has no file.
            return None
        if locations.is_own(file):
            return False
        root = locations.installed_root(file)
        if root is None:
            return True
        package = root.name.partition(".")[0]
        if package in _IMPORT_HELPERS:
            return None
        if package in _MODERN:
            return False
        # Imported late: it reads package metadata, which most programs never make us do.
        from tf1compat.source.libraries import written_for_tf1

        return written_for_tf1(package, root)
