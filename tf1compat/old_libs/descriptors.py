"""Giving a library's class a method that only old code sees.

A class cannot be swapped for a view as a module can, so these go into the real class and look at
who is asking. Everyone but old code gets what the installed version gives.
"""

import ctypes
import functools
import gc
import inspect
import sys
from types import FrameType
from typing import Any, Callable

from tf1compat.old_libs.wrappers import Wrapper

IsOld = Callable[[FrameType], bool]


class _ForOldCode:
    """An attribute that exists only when the frame that asks for it is old."""

    def __init__(self, name: str, get: Callable[[Any], Any], is_old: IsOld) -> None:
        self._name, self._get, self._is_old = name, get, is_old

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None or not self._is_old(sys._getframe(1)):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._get(instance)


class _ChangedForOldCode:
    """A method that goes through a wrapper when the frame that asks for it is old."""

    def __init__(self, real: Any, wrapper: Wrapper, is_old: IsOld) -> None:
        self._real, self._wrapper, self._is_old = real, wrapper, is_old

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None or not self._is_old(sys._getframe(1)):
            return self._real.__get__(instance, owner)
        return functools.partial(self._wrapper, self._real, instance)


def add(owner: type, is_old: IsOld, **getters: Callable[[Any], Any]) -> None:
    """Add the attributes that `owner` lacks. Each getter takes the instance."""
    for name, get in getters.items():
        # NumPy 2 leaves a stub that only raises in the place of a method that it removed.
        if inspect.isgetsetdescriptor(getattr(owner, name, None)) or not hasattr(owner, name):
            _set(owner, name, _ForOldCode(name, get, is_old))


def change(owner: type, is_old: IsOld, **wrappers: Wrapper) -> None:
    """Wrap methods. Each wrapper takes the real method, the instance and the arguments."""
    for name, wrapper in wrappers.items():
        _set(owner, name, _ChangedForOldCode(inspect.getattr_static(owner, name), wrapper, is_old))


def _set(owner: type, name: str, value: object) -> None:
    # `setattr` refuses a class that is written in C, such as ndarray, so go to the dict behind its `vars`.
    (attributes,) = gc.get_referents(vars(owner))
    attributes[name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
