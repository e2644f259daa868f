"""Deciding whether a module is old code, which sees the old API, or not."""

from pathlib import Path
from typing import Any, Dict, Mapping, Optional, Tuple

from tf1compat import locations
from tf1compat.importer.settings import Settings

# TensorFlow, what we build on, and what they import.
_MODERN = frozenset(
    {"tensorflow", "tensorflow_core", "tensorflow_estimator", "tensorboard", "tf_keras", "tf_slim", "tf1compat"}
    | {"numpy", "scipy", "google", "absl", "h5py", "wrapt", "gast", "packaging", "importlib_metadata", "fissix"}
)
# These import a module by name for their caller, as the standard library does.
_GO_BETWEENS = frozenset({"_pytest", "mock", "six"})


class Sides:
    def __init__(self, settings: Settings) -> None:
        self._named = {**dict.fromkeys(settings.legacy, True), **dict.fromkeys(settings.modern, False)}
        self._known: Dict[Tuple[str, str], Optional[bool]] = {}

    def is_old_frame(self, frame: Any) -> bool:
        """Whether the code that runs in `frame`, or on whose behalf it runs, is old."""
        while frame is not None:
            verdict = self._of_globals(frame.f_globals)
            if verdict is not None:
                return verdict
            frame = frame.f_back
        return False

    def is_old_module(self, name: str, file: str) -> bool:
        return bool(self._of(name, file))

    def _of_globals(self, names: Mapping[str, Any]) -> Optional[bool]:
        # Under `-m`, the spec has the module's true name.
        name = getattr(names.get("__spec__"), "name", None) or names.get("__name__") or ""
        return self._of(name, names.get("__file__") or "")

    def _of(self, name: str, file: str) -> Optional[bool]:
        if (name, file) not in self._known:
            self._known[name, file] = self._decide(name, file)
        return self._known[name, file]

    def _decide(self, name: str, file: str) -> Optional[bool]:
        """None stands for a go-between, which takes the side of its caller."""
        prefix = name
        while prefix:
            if prefix in self._named:
                return self._named[prefix]
            prefix = prefix.rpartition(".")[0]
        if not file:  # A notebook or prompt is the user's; code from exec() is its caller's.
            return True if name == "__main__" else None
        if locations.is_standard_library(file):
            return None
        if locations.is_own(file):
            return False
        package = locations.installed_package(file)
        if package is None:
            return True
        if package in _GO_BETWEENS:
            return None
        if package in _MODERN:
            return False
        # Imported late: it reads package metadata, which most programs never make us do.
        from tf1compat.importer.libraries import written_for_tf1

        root = next(it for it in (Path(file), *Path(file).parents) if it.parent.name.endswith("-packages"))
        return written_for_tf1(package, root)
