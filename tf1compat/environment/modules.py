"""Views of real modules that also hold the names in the table. Old code imports these instead."""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any, Callable, Dict, Mapping, Optional, Sequence, Set

from tf1compat.environment import table
from tf1compat.environment.python2.table import PYTHON2_CHANGED, PYTHON2_REMOVED


class Era:
    """The modules that code of one era sees."""

    def __init__(self, removed: Mapping[str, str], changed: Mapping[str, str]) -> None:
        self._removed, self._changed = removed, changed
        self._views: Dict[str, ModuleType] = {}
        #: For each module that needs a view, the names in it that the table speaks of.
        self._members: Dict[str, Set[str]] = {module: set() for module in table.MERGED}
        for path in (*removed, *changed, *table.MERGED):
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
        members = self._members[name]
        find = functools.partial(self._member, name, real)

        class View(ModuleType):
            # Nothing is copied, so whoever patches the real module is seen here, and the other way round.
            def __getattribute__(self, attribute: str) -> Any:
                if attribute in members:
                    return find(attribute)
                if attribute == "__all__":
                    return [*getattr(real, "__all__", (it for it in vars(real) if it[0] != "_")), *members]
                if attribute == "__reduce_ex__":
                    return lambda protocol: (_unpickle, (name,))
                try:
                    return getattr(real, attribute)
                except AttributeError:
                    if name not in table.MERGED or attribute.startswith("__"):
                        raise
                    return getattr(importlib.import_module(table.MERGED[name]), attribute)

            def __setattr__(self, attribute: str, value: Any) -> None:
                setattr(real, attribute, value)

            def __delattr__(self, attribute: str) -> None:
                delattr(real, attribute)

        return View(name)

    def _member(self, module: str, real: ModuleType, name: str) -> Any:
        path = f"{module}.{name}"
        if path in self._members:
            return self.module(path)
        if path in self._changed:
            return _load(self._changed[path])
        return vars(real)[name] if name in vars(real) else _load(self._removed[path])


_GONE = frozenset({"commands", "imp", "sets", "urllib2", "urlparse", "StringIO", "cStringIO"})
_EMPTIED = frozenset({"scipy.misc"})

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


def _unpickle(name: str) -> ModuleType:
    return (PYTHON3 if PYTHON3.covers(name) else PYTHON2).module(name)
