"""The legacy `tensorflow` module and its submodules, filled from the tables as names are used."""

import contextlib
import importlib
import importlib.util
from types import ModuleType
from typing import Any, Dict, Iterable, List, Optional, Set

from tf1compat import targets, versions
from tf1compat._tf import IS_TF1, tf, v1
from tf1compat.errors import InstallationError, MissingNameError
from tf1compat.legacy import registry
from tf1compat.legacy.missing import missing_name
from tf1compat.name_tables import NameTable, Row, RowIndex
from tf1compat.proxies import ModuleContents, ModuleProxy, WriteThroughDict, contents_of
from tf1compat.signatures import wrapped

_ABSENT = object()
_PRIVATE = "tensorflow.python."
_TENSORFLOW_PACKAGES = ("tensorflow", "tf_keras", "keras", "tf_slim", "tf1compat")

_modules: Dict[str, ModuleProxy] = {}
_prepared: Set[str] = set()
_hidden: Set[str] = set()


class LegacyContents(ModuleContents):
    """The names of the old API's module at `path` below `tensorflow`.

    Its own `module` starts empty, and holds the names that have been found or that the program has assigned.
    """

    def __init__(self, path: str) -> None:
        super().__init__(ModuleType(f"tensorflow.{path}".rstrip(".")))
        self.path = path
        self._is_private = self.module.__name__.startswith(_PRIVATE)
        self._found: Dict[str, object] = {}
        self._sources: Optional[List[ModuleType]] = None
        versions.on_select(self._forget)

    def get(self, name: str) -> Any:
        if name == "__dict__":
            # Complete, since old code picks an optimizer or activation with `tf.train.__dict__[name]`.
            vars(self.module).update(self._all_members())
            return WriteThroughDict(vars(self.module), self.set) if self._is_private else vars(self.module)
        if name == "__reduce_ex__":
            # cloudpickle stores a function together with the globals that it uses, and `tf` is one.
            return lambda protocol: (module_at, (self.path,))
        value = getattr(self.module, name, _ABSENT)
        if value is _ABSENT and name == "__all__":
            return [member for member in self._all_members() if not member.startswith("_")]
        return self._look_up(name) if value is _ABSENT else value

    def set(self, name: str, value: object) -> None:
        # Old code patches a private module in order to change what TensorFlow itself does.
        if self._is_private and not name.startswith("__") and not isinstance(value, ModuleProxy):
            for source in self.sources():
                if _name_of(source) == self.module.__name__ and name in vars(source):
                    setattr(source, name, value)
        super().set(name, value)

    def dir(self) -> List[str]:
        names = {*vars(self.module), *rows().members.get(self.path, ())}
        for source in self.sources():
            names.update(_public_names(source) if _is_ours(source) else dir(source))
        return sorted(name for name in names if self.path_of(name) not in _hidden)

    def sources(self) -> List[ModuleType]:
        """Return the modules that supply the names without a row: those that rows name, then TensorFlow's own."""
        if self._sources is None:
            self._sources = [load(row) for row in rows().modules.get(self.path, ())] + self._inherited_sources()
        return self._sources

    def source_of(self, name: str) -> Optional[ModuleType]:
        return next((source for source in self.sources() if _member(source, name) is not _ABSENT), None)

    def path_of(self, name: str) -> str:
        return f"{self.path}.{name}".lstrip(".")

    def _inherited_sources(self) -> List[ModuleType]:
        if not self.path:
            return [tf if IS_TF1 else v1]
        parent, _, name = self.path.rpartition(".")
        members = (_member(source, name) for source in contents_of(module_at(parent)).sources())
        modules = (member for member in members if issubclass(type(member), ModuleType))
        # TensorFlow's lazy stand-ins for Keras lead to Keras 3, which has none of the old API.
        return [module for module in modules if type(module).__name__ != "KerasLazyLoader"]

    def _look_up(self, name: str) -> Any:
        path = self.path_of(name)
        value = self._unwrapped(name, path)
        if value is _ABSENT:
            if name == "__path__":
                return []
            raise missing_name(path)
        for row in rows().subclasses.get(path, ()):
            value = load(row)(value)
        for row in reversed(rows().wrappers.get(path, ())):  # A call in the oldest form passes through them all.
            value = wrapped(value, load(row))
        # A private module's own globals can be rebound, so those are read anew each time.
        if not self._is_private or path in rows().names or path in rows().wrappers or path in rows().subclasses:
            self._found[name] = vars(self.module)[name] = value
        return value

    def _unwrapped(self, name: str, path: str) -> Any:
        if path in _hidden:
            return _ABSENT
        if path in rows().names:
            return load(rows().names[path])
        if path in rows().members:
            return module_at(path)
        source = self.source_of(name)
        value = _ABSENT if source is None else _member(source, name)
        if not (isinstance(value, ModuleType) and value.__name__.startswith(_TENSORFLOW_PACKAGES)):
            return value
        # A private module has the same rows whichever other module it is reached through.
        if self._is_private and _name_of(value).startswith(_PRIVATE) and value.__name__.endswith(f".{name}"):
            return module_at(value.__name__.partition(".")[2])
        return module_at(path)

    def _all_members(self) -> Dict[str, object]:
        members = {}
        for name in self.dir():
            with contextlib.suppress(AttributeError, ImportError):
                if not name.startswith("__"):
                    members[name] = self.get(name)
        return members

    def _forget(self) -> None:
        """Drop what was found for another emulated version, but keep what the program has assigned."""
        for name, value in self._found.items():
            if vars(self.module).get(name) is value:
                delattr(self.module, name)
        self._found, self._sources = {}, None


def hide(paths: Iterable[str]) -> None:
    """Take these names out of the namespace, and give back any that were taken out before."""
    _hidden.clear()
    _hidden.update(paths)
    for path in _hidden:
        owner, _, name = path.rpartition(".")
        vars(contents_of(module_at(owner)).module).pop(name, None)


def module_at(path: str) -> ModuleProxy:
    """Return the legacy module at a dotted path below `tensorflow`. Pickles name this function."""
    if path not in _modules:
        _modules.setdefault(path, ModuleProxy(LegacyContents(path)))
    return _modules[path]


def resolve(path: str) -> Any:
    """Return the object at a dotted path below `tensorflow`, or raise MissingNameError."""
    return targets.attribute_at(module_at(""), path)


def import_path(path: str) -> Any:
    """Resolve `path` as an import statement needs it: loaded now, and failing with an ImportError."""
    try:
        module = resolve(path)
    except MissingNameError as error:
        raise ModuleNotFoundError(str(error), name=f"tensorflow.{path}") from None
    if path in rows().modules and not isinstance(module, ModuleType):
        module = module_at(path)  # A package can hide one of its modules behind a function of the same name.
    getattr(module, "__file__", None)
    return module


def rows() -> RowIndex:
    """Return the rows that apply to the emulated version."""
    return registry.rows_for(versions.current())


def alias_of(row: Row) -> Optional[str]:
    """Return the path that `row` leads to, if its target is another legacy name."""
    is_alias = isinstance(row.target, str) and row.target.partition(".")[0] == "tf"
    return str(row.target).partition(".")[2] if is_alias else None


def load(row: Row) -> Any:
    """Return the object behind `row`. If it is in a package that is not installed, the error says so."""
    alias = alias_of(row)
    try:
        _prepare(row.table)
        return row.load() if alias is None else resolve(alias)
    except ModuleNotFoundError as error:
        package = (error.name or "tensorflow").partition(".")[0]
        if importlib.util.find_spec(package):
            raise
        raise InstallationError(
            f"this part of the old API needs the package {package}: pip install {package.replace('_', '-')}"
        ) from None


def _prepare(table: NameTable) -> None:
    """Import or call the table's `on_first_use`, unless that has been done or is under way."""
    target = table.on_first_use and targets.absolute(table.on_first_use, table.origin.package)
    if target and target not in _prepared:
        _prepared.add(target)
        try:
            preparation = targets.load(target)
            if callable(preparation):
                preparation()
        except BaseException:
            _prepared.discard(target)
            raise


def _is_ours(module: ModuleType) -> bool:
    return module.__name__.startswith("tf1compat.")


def _public_names(module: ModuleType) -> List[str]:
    """Return what a module of ours offers: `__all__`, or else the public functions and classes that it defines."""
    if hasattr(module, "__all__"):
        return module.__all__
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    return [name for name, value in public.items() if getattr(value, "__module__", None) == module.__name__]


def _member(source: ModuleType, name: str) -> Any:
    """Return an attribute of `source`, or a submodule that nobody has imported yet."""
    if _is_ours(source):
        return getattr(source, name) if name in _public_names(source) else _ABSENT
    value = getattr(source, name, _ABSENT)
    if isinstance(source, ModuleProxy) or name.startswith("__"):
        return value
    submodule = f"{_name_of(source)}.{name}"
    if value is _ABSENT or (submodule.startswith(_PRIVATE) and issubclass(type(value), ModuleType)):
        try:
            return importlib.import_module(submodule)
        except ModuleNotFoundError as error:
            if not f"{submodule}.".startswith(f"{error.name}."):
                raise
    return value


def _name_of(module: ModuleType) -> str:
    """Return the name to import `module` by. Real 1.15 has each under two, and the other would run it twice."""
    return module.__name__.replace("tensorflow_core", "tensorflow", 1)


#: The root of the namespace. Code in this package that builds on the old API imports it from here.
tf1: Any = module_at("")
