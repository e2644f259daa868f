"""Giving a library the private names that it was written for, without adding them to TensorFlow."""

import sys
from types import ModuleType
from typing import Any, Mapping


class Overlay(ModuleType):
    """A module as one library sees it: the real one, with some names added or replaced."""

    def __init__(self, module: Any, **names: Any) -> None:
        super().__init__(module.__name__)
        vars(self).update(names, __wrapped__=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)


def rebind(package: str, replacements: Mapping[Any, Any]) -> None:
    """In each loaded module of `package`, replace the modules that it has imported."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package}."):
            for alias, value in list(vars(module).items()):
                if issubclass(type(value), ModuleType) and value in replacements:
                    setattr(module, alias, replacements[value])


def overlay(package: str, additions: Mapping[Any, Mapping[str, Any]]) -> None:
    """Let `package` see further names in the modules that it has imported."""
    rebind(package, {module: Overlay(module, **names) for module, names in additions.items()})
