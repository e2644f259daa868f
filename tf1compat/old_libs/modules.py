"""Views of real modules that also hold the names and wrappers in the tables. Old code imports these instead."""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any, Dict, Iterable, List, Optional, Sequence, Set, cast

from tf1compat.aliases import Function
from tf1compat.name_tables import RowIndex, members_by_module
from tf1compat.old_libs import stdlib  # noqa: F401  # The import hook consults it, so it must be loaded before.
from tf1compat.old_libs.python2 import Namespace, is_python2
from tf1compat.old_libs.tables import LibraryTable, library_of, tables_of
from tf1compat.proxies import ModuleContents, ModuleProxy
from tf1compat.signatures import Wrapper
from tf1compat.source.python2.names import REMOVED_MODULES

#: What the real modules held under the names in the tables, before any program patched them; None if nothing.
_originals: Dict[str, object] = {}


class WrappedFunction:
    """A function whose calls go through wrappers, the first of them innermost.

    In all else it passes for the real one: a ufunc keeps `reduce`, and pandas knows `np.mean` when it is given it.
    """

    def __init__(self, real: Function, wrappers: Sequence[Wrapper], path: str) -> None:
        self.__wrapped__, self.__doc__, self.__module__ = real, real.__doc__, getattr(real, "__module__", __name__)
        self._call = functools.reduce(lambda inner, wrapper: functools.partial(wrapper, inner), wrappers, real)
        self._path = path

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self._call(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce__(self) -> tuple:
        return unpickle, (self._path,)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    @property
    def _numba_type_(self) -> object:
        """The type of the real function, so that Numba compiles a call of this one as a call of that."""
        from numba.core.registry import cpu_target

        return cpu_target.typing_context.resolve_value_type(self.__wrapped__)


class _LibraryRows(RowIndex):
    def __init__(self, tables: Sequence[LibraryTable]) -> None:
        super().__init__(tables)
        self.members.update(members_by_module([*self.names, *self.modules, *self.wrappers]))
        #: The names whose rows give way to the installed module.
        self.fallbacks = {path for path, row in self.names.items() if cast(LibraryTable, row.table).only_if_missing}
        self.not_exported = {module: names.split() for table in tables for module, names in table.not_exported.items()}


class ModuleViews:
    """The modules that the old code of one dialect sees. The tables of `dialect` come before those of a library."""

    def __init__(self, dialect: Optional[str] = None) -> None:
        self._dialect = dialect
        self._rows: Dict[str, _LibraryRows] = {}
        self._views: Dict[str, ModuleType] = {}
        self._found: Dict[str, object] = {}

    def rows_for(self, path: str) -> _LibraryRows:
        library = library_of(path)
        if library not in self._rows:
            first = tables_of(self._dialect) if self._dialect else ()
            self._rows[library] = _LibraryRows([*first, *tables_of(library)])
        return self._rows[library]

    def covers(self, module: str) -> bool:
        """Return whether the tables have rows in the top-level package of a module."""
        return module.partition(".")[0] in self.rows_for(module).members

    def revives(self, module: str) -> bool:
        """Return whether this is a top-level module that need not be installed."""
        return (module == "imp" or module in REMOVED_MODULES) and self.covers(module)

    def import_statement(self, name: str, fromlist: Optional[Sequence[str]], real_import: Function) -> ModuleType:
        """Return what `__import__` gives to old code."""
        module, members = self.module(name), self.rows_for(name).members
        if not fromlist:
            return self.module(name.partition(".")[0])
        others = [member for member in fromlist if member not in members.get(name, ())]
        if others and name in sys.modules:  # Some may be submodules, still to be imported.
            real_import(name, None, None, others, 0)
        for member in fromlist:
            if f"{name}.{member}" in members:  # A submodule, whose classes may have methods to restore.
                self.module(f"{name}.{member}")
        return module

    def module(self, name: str) -> ModuleType:
        """Import a module, and return its view if it needs one."""
        if name not in self._views:
            rows = self.rows_for(name)
            if name in rows.fallbacks:
                return rows.names[name].load()
            if name not in rows.members:
                return importlib.import_module(name)
            self._views[name] = ModuleProxy(_View(self, name, self._real(name)))
        return self._views[name]

    def unpatched(self, path: str) -> Any:
        """Return what a name in the tables stands for, whatever the program has assigned to it since."""
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def _real(self, name: str) -> ModuleType:
        """Return the installed module, or an empty one in place of a module that is gone."""
        parent = name.rpartition(".")[0]
        if parent:
            self.module(parent)
            if name in self.rows_for(name).modules:
                return ModuleType(name)
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name or not (parent or self.revives(name)):
                raise
            return ModuleType(name)

    def _find(self, path: str) -> object:
        rows = self.rows_for(path)
        if path in rows.members:
            return self.module(path)
        if path in rows.names and path not in rows.fallbacks:
            return rows.names[path].load()
        module, _, name = path.rpartition(".")
        self.module(module)
        original: Any = _originals.get(path)
        if original is None:
            original = rows.names[path].load() if path in rows.names else getattr(sys.modules[module], name)
        wrappers = [
            row.load() for row in rows.wrappers.get(path, ()) if cast(LibraryTable, row.table).is_needed_by(module)
        ]
        return WrappedFunction(original, wrappers, path) if wrappers else original


class _View(ModuleContents):
    """One module as old code sees it. Whoever patches the real module is seen here, and the other way round."""

    def __init__(self, views: ModuleViews, path: str, real: ModuleType) -> None:
        super().__init__(real)
        self._views, self._path, self._rows = views, path, views.rows_for(path)
        self._members = self._rows.members[path]
        #: The module that has the names which this one lost, if there is one.
        self._successor = next((str(row.target) for row in self._rows.modules.get(path, ())), None)
        for member in self._members:
            _originals.setdefault(f"{path}.{member}", vars(real).get(member))

    def get(self, name: str) -> Any:
        if name in self._members:
            path, current = f"{self._path}.{name}", vars(self.module).get(name)
            is_patched = current is not _originals[path] and path not in self._rows.members
            return current if is_patched else self._views.unpatched(path)
        if name == "__all__":
            return self._exported()
        if name == "__reduce_ex__":
            return lambda protocol: (unpickle, (self._path,))
        if self._successor and not name.startswith("__"):
            return self._own_or_successors(name, self._successor)
        return getattr(self.module, name)

    def set(self, name: str, value: object) -> None:
        path = f"{self._path}.{name}"
        undoes_patch = name in self._members and _originals[path] and value is self._views.unpatched(path)
        super().set(name, _originals[path] if undoes_patch else value)

    def _own_or_successors(self, name: str, successor: str) -> object:
        """Look up a name. If the module lacks it, or only passes it on, it comes from the view of the successor."""
        real_successor, value = importlib.import_module(successor), getattr(self.module, name, None)
        if value is real_successor:
            return self._views.module(successor)
        if value is None or value is vars(real_successor).get(name):
            return getattr(self._views.module(successor), name)
        return value

    def _exported(self) -> List[str]:
        """Return the names that `from module import *` binds."""
        names = set(getattr(self.module, "__all__", None) or _public(vars(self.module)))
        names |= {member for member in self._members if f"{self._path}.{member}" not in self._rows.members}
        if self._successor:
            names |= _public(self._views.module(self._successor).__all__)
        return sorted(names.difference(self._rows.not_exported.get(self._path, ())))


PYTHON3, PYTHON2 = ModuleViews(), ModuleViews("python2.table")


def views_for(namespace: Namespace) -> ModuleViews:
    """Return the views for the old module that has these globals."""
    return PYTHON2 if is_python2(namespace) else PYTHON3


def unpickle(path: str) -> object:
    """Return the view or the wrapped function at `path`. Users' pickles name this function, so it must not move.

    A pickle cannot name the real one instead: a worker process that got it would compute today's numbers.
    """
    return (PYTHON3 if PYTHON3.covers(path) else PYTHON2).unpatched(path)


def _public(names: Iterable[str]) -> Set[str]:
    return {name for name in names if not name.startswith("_")}
