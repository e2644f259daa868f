"""Views of real modules that also hold the names in the table. Old code imports these instead."""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any, Callable, Dict, List, Mapping, Optional, Sequence, Set

from packaging.version import Version

from tf1compat.old_libs import table
from tf1compat.old_libs.python2.table import PYTHON2_CHANGED, PYTHON2_REMOVED
from tf1compat.old_libs.wrappers import WrappedFunction, Wrapper


class Era:
    """The modules that code of one era sees."""

    def __init__(self, removed: Mapping[str, str], changed: Mapping[str, str]) -> None:
        self._removed, self._changed = removed, changed
        self._views: Dict[str, ModuleType] = {}
        self._found: Dict[str, Any] = {}
        #: For each module that needs a view, the names in it that the table speaks of.
        self._members: Dict[str, Set[str]] = {module: set() for module in table.MERGED}
        for path in (*removed, *changed, *table.MERGED, *(row.path for row in table.WRAPPED)):
            while "." in path:
                path, _, name = path.rpartition(".")
                self._members.setdefault(path, set()).add(name)

    def covers(self, module: str) -> bool:
        return module.partition(".")[0] in self._members

    def revives(self, module: str) -> bool:
        """Whether this era has a top-level module that need not be installed."""
        return module in _GONE and module in self._members

    def import_statement(self, name: str, fromlist: Optional[Sequence[str]], real_import: Callable[..., Any]) -> Any:
        """What `__import__` returns to code of this era."""
        module = self.module(name)
        if not fromlist:
            return self.module(name.partition(".")[0])
        others = [member for member in fromlist if member not in self._members.get(name, ())]
        if others and name in sys.modules:  # Some may be submodules, still to be imported.
            real_import(name, None, None, others, 0)
        for member in fromlist:
            if f"{name}.{member}" in self._members:  # A submodule, whose classes may have methods to restore.
                self.module(f"{name}.{member}")
        return module

    def module(self, name: str) -> ModuleType:
        if name in self._removed:
            return _load(self._removed[name])
        if name not in self._members:
            return importlib.import_module(name)
        if name not in self._views:
            self._views[name] = self._view(name, self._real(name))
        return self._views[name]

    def _real(self, name: str) -> ModuleType:
        """The installed module, or an empty one in place of a module that is gone."""
        parent = name.rpartition(".")[0]
        if parent:
            self.module(parent)
        if name in _EMPTIED or (parent and name in table.MERGED):  # What is left of these only warns.
            return ModuleType(name)
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name or not (parent or self.revives(name)):
                raise
            return ModuleType(name)

    def _view(self, name: str, real: ModuleType) -> ModuleType:
        era, members = self, self._members[name]
        for member in members:
            _originals.setdefault(f"{name}.{member}", vars(real).get(member))

        class View(ModuleType):
            # Nothing is copied, so whoever patches the real module is seen here, and the other way round.
            def __getattribute__(self, attribute: str) -> Any:
                if attribute in members:
                    path, current = f"{name}.{attribute}", vars(real).get(attribute)
                    is_patched = current is not _originals[path] and path not in era._members
                    return current if is_patched else era.unpatched(path)
                if attribute == "__all__":
                    return era._exported(name, real)
                if attribute == "__reduce_ex__":
                    return lambda protocol: (_unpickle, (name,))
                if name in table.MERGED and not attribute.startswith("__"):
                    return era._merged_member(table.MERGED[name], real, attribute)
                return getattr(real, attribute)

            def __setattr__(self, attribute: str, value: Any) -> None:
                path = f"{name}.{attribute}"
                undoes_patch = attribute in members and _originals[path] and value is era.unpatched(path)
                setattr(real, attribute, _originals[path] if undoes_patch else value)

            def __delattr__(self, attribute: str) -> None:
                delattr(real, attribute)

        return View(name)

    def unpatched(self, path: str) -> Any:
        """What a name in the table stands for, whatever the program has assigned to it since."""
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def _find(self, path: str) -> Any:
        if path in self._members:
            return self.module(path)
        if path in self._changed:
            return _load(self._changed[path])
        module, _, name = path.rpartition(".")
        self.module(module)
        original = _originals.get(path)
        if original is None:
            original = _load(self._removed[path]) if path in self._removed else getattr(sys.modules[module], name)
        wrappers = tuple(_wrapper(row) for row in table.WRAPPED if row.path == path and _is_needed(row))
        return WrappedFunction(original, wrappers, (_unpickle_function, (path,))) if wrappers else original

    def _merged_member(self, other_name: str, real: ModuleType, attribute: str) -> Any:
        """What `real` lacks, or only passes on from the other module, comes from the view of that one."""
        other, value = importlib.import_module(other_name), getattr(real, attribute, None)
        if value is other:
            return self.module(other_name)
        if value is None or value is vars(other).get(attribute):
            return getattr(self.module(other_name), attribute)
        return value

    def _exported(self, name: str, real: ModuleType) -> List[str]:
        """The names that `from name import *` binds."""
        names = set(getattr(real, "__all__", None) or (public for public in vars(real) if public[0] != "_"))
        names |= {member for member in self._members[name] if f"{name}.{member}" not in self._members}
        if name in table.MERGED:
            names |= {public for public in self.module(table.MERGED[name]).__all__ if public[0] != "_"}
        return sorted(names - set(table.NOT_EXPORTED.get(name, "").split()))


#: What the real modules held under the names in the table, before any program patched them; None if nothing.
_originals: Dict[str, Any] = {}
_GONE = frozenset({"commands", "imp", "sets", "urllib2", "urlparse", "StringIO", "cStringIO"})
_EMPTIED = frozenset({"numpy.core.umath_tests", "scipy.misc"})

PYTHON3 = Era(table.REMOVED, table.CHANGED)
PYTHON2 = Era({**table.REMOVED, **PYTHON2_REMOVED}, {**table.CHANGED, **PYTHON2_CHANGED})


def era_of(namespace: Mapping[str, Any]) -> Era:
    """The era of the old module that has these globals."""
    builtins = namespace.get("__builtins__")
    return PYTHON2 if isinstance(builtins, dict) and "__python2_divide__" in builtins else PYTHON3


@functools.lru_cache(maxsize=None)
def _load(target: str) -> Any:
    module, _, attributes = target.partition(":")
    return functools.reduce(getattr, filter(None, attributes.split(".")), importlib.import_module(module, __package__))


def _wrapper(row: table.Wrapping) -> Wrapper:
    if not isinstance(row.wrapper, str):
        return row.wrapper
    return _load(row.wrapper + row.path.rpartition(".")[2] if row.wrapper.endswith(":") else row.wrapper)


def _is_needed(row: table.Wrapping) -> bool:
    package = sys.modules[row.path.partition(".")[0]]
    installed = getattr(package, "__version__", "{}.{}".format(*sys.version_info))  # The standard library has Python's.
    return Version(installed).release >= Version(row.since).release


def _unpickle_function(path: str) -> WrappedFunction:
    return PYTHON3.unpatched(path)


def _unpickle(name: str) -> ModuleType:
    return (PYTHON3 if PYTHON3.covers(name) else PYTHON2).module(name)
