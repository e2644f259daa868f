"""The runtime of translated Python 2 code: the builtins, types and library of CPython 2.7.

A *stand-in* is a subclass, such as `dicts.Dict`, that this code knows by the name of the class that it stands for.
"""

from typing import Any, Callable, Dict, TypeVar

#: The globals or the locals of some code.
Namespace = Dict[str, Any]

Class = TypeVar("Class", bound=type)

_BUILT_IN: Dict[type, type] = {}
STAND_IN: Dict[type, type] = {}


def is_python2(namespace: Namespace) -> bool:
    """Return whether these are the globals of a module that runs as Python 2."""
    builtins = namespace.get("__builtins__")
    return isinstance(builtins, dict) and "__python2_divide__" in builtins


def stands_for(original: type) -> Callable[[Class], Class]:
    """Register the decorated class as the one that Python 2 code gets in place of `original`."""

    def register(cls: Class) -> Class:
        _BUILT_IN[cls], STAND_IN[original] = original, cls
        cls.__name__ = original.__name__
        return cls

    return register


def built_in(cls: object) -> Any:
    """Return the class that one of ours stands for, so that a pickle loads without tf1compat. Others pass."""
    return _BUILT_IN.get(cls, cls) if isinstance(cls, type) else cls
