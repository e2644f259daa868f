"""The subclasses, such as `Dict`, that Python 2 code knows by the names of the classes that they stand for."""

from typing import Any, Callable, Dict, TypeVar

Class = TypeVar("Class", bound=type)

_BUILT_IN: Dict[type, type] = {}
STAND_IN: Dict[type, type] = {}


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
