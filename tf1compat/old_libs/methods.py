"""Giving a library's classes the `methods` and `attributes` of its tables, which only old code sees.

A class cannot be swapped for a view as a module can, so these go into the real class and look at who is asking.
Everyone but old code gets what the installed version gives.
"""

import functools
import inspect
import sys
from types import FrameType
from typing import Any, Callable, Dict, List

from tf1compat import patching, targets
from tf1compat.aliases import Function
from tf1compat.name_tables import Row
from tf1compat.old_libs.tables import LIBRARIES, LibraryTable, tables_of

IsOld = Callable[[FrameType], bool]
#: Takes an instance, and returns the value of one of its attributes.
Getter = Callable[[Any], object]

_WHEN = "old code asks for it"
#: Of these bits of `type.__flags__`, a class that is written in Python has the first. Only it can get a `__getattr__`.
_HEAP_TYPE, _IMMUTABLE = 1 << 9, 1 << 8


class MethodRestorer:
    def __init__(self, is_old: IsOld) -> None:
        self._is_old = is_old
        self._unread = dict(LIBRARIES)
        #: For each module that has not been imported yet, its tables.
        self._waiting: Dict[str, List[LibraryTable]] = {}

    def restore(self) -> None:
        """Patch the classes of the modules that have been imported since the last call."""
        for package in [package for package in self._unread if _is_imported(package)]:
            for table in tables_of(self._unread.pop(package)):
                for module in {path.partition(":")[0] for path in (*table.methods, *table.attributes)}:
                    if module.partition(".")[0] == package:
                        self._waiting.setdefault(module, []).append(table)
        for module in [module for module in self._waiting if _is_imported(module)]:
            for table in self._waiting.pop(module, ()):
                if table.is_needed_by(module):
                    self._apply(table, module)

    def _apply(self, table: LibraryTable, module: str) -> None:
        lost: Dict[type, Dict[str, Getter]] = {}
        for path, target in {**table.methods, **table.attributes}.items():
            if path.partition(":")[0] != module:
                continue
            owner_path, _, name = path.rpartition(".")
            owner, function = targets.load(owner_path), Row(table, target).load()
            real = inspect.getattr_static(owner, name, None)
            if path in table.methods:
                self._replace(owner, name, real, functools.partial(functools.partial, function, real))
            elif real is None and owner.__flags__ & (_HEAP_TYPE | _IMMUTABLE) == _HEAP_TYPE:
                lost.setdefault(owner, {})[name] = function
            elif real is None or inspect.isgetsetdescriptor(real):  # NumPy 2 leaves a stub that only raises.
                self._replace(owner, name, real, function)
        for owner, getters in lost.items():
            why = f"Old releases had {', '.join(getters)}."
            patching.patch(owner, "__getattr__", _fallback(owner, getters, self._is_old), when=_WHEN, why=why)

    def _replace(self, owner: type, name: str, real: object, getter: Getter) -> None:
        descriptor, why = _ForOldCode(name, real, getter, self._is_old), "It gave other results in old releases."
        patching.patch(owner, name, descriptor, when=_WHEN, why=why, setter=patching.set_in_builtin_class)


class _ForOldCode:
    """An attribute that comes from `getter` when the frame that asks for it is old, and otherwise from `real`."""

    def __init__(self, name: str, real: Any, getter: Getter, is_old: IsOld) -> None:
        self._name, self._real, self._getter, self._is_old = name, real, getter, is_old

    def __get__(self, instance: object, owner: type) -> object:
        if instance is not None and self._is_old(sys._getframe(1)):
            return self._getter(instance)
        if self._real is None:
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._real.__get__(instance, owner)


def _fallback(owner: type, getters: Dict[str, Getter], is_old: IsOld) -> Function:
    """Build a `__getattr__` that has these attributes for old code. Unlike a descriptor, it adds none to `dir`."""
    own = vars(owner).get("__getattr__")

    def __getattr__(self: object, name: str) -> object:
        if name in getters and is_old(sys._getframe(1)):
            return getters[name](self)
        if own is not None:
            return own(self, name)
        # With no other fallback, a second look raises the true error, which may be that of a property.
        return getattr(super(owner, self), "__getattr__", self.__getattribute__)(name)

    return __getattr__


def _is_imported(name: str) -> bool:
    module = sys.modules.get(name)
    return module is not None and not getattr(module.__spec__, "_initializing", False)
