"""The legacy `tensorflow` module and its submodules, filled from the tables as names are used."""

import contextlib
import functools
import importlib
import importlib.util
from types import ModuleType
from typing import Any, Dict, Iterable, List, Set

from tf1compat import versions
from tf1compat._tf import IS_TF1, tf, v1
from tf1compat.errors import InstallationError, MissingNameError
from tf1compat.legacy.blocks import Block, Table, all_blocks
from tf1compat.legacy.missing import missing_name

_ABSENT = object()
_PRIVATE = "tensorflow.python."
_TENSORFLOW_PACKAGES = ("tensorflow", "tf_keras", "keras", "tf_slim", "tf1compat")
_BLOCKS = [block for block in all_blocks() if block.on_tf1 or not IS_TF1]

_modules: Dict[str, "LegacyModule"] = {}
_called: Set[str] = set()
_hidden: Set[str] = set()


class LegacyModule(ModuleType):
    """One module of the old API, at `path` below `tensorflow`."""

    __slots__ = ("__cached", "__path", "__sources")
    __cached: Dict[str, Any]
    __path: str
    __sources: Any

    def __init__(self, path: str) -> None:
        super().__init__(f"tensorflow.{path}".rstrip("."))
        self.__path, self.__cached, self.__sources = path, {}, None
        versions.on_select(self.__forget)

    def __getattr__(self, name: str) -> Any:
        path = f"{self.__path}.{name}".lstrip(".")
        if name == "__all__":
            return [member for member in self.__fill() if not member.startswith("_")]
        value = self.__find(name, path)
        if value is _ABSENT:
            if name == "__path__":
                return []
            raise missing_name(path)
        for block, wrapper in table().wrappers.get(path, ()):
            value = _load(wrapper, block)(value)
        # A private module's own globals can be rebound, so those are read anew each time.
        if not self.__name__.startswith(_PRIVATE) or path in table().names or path in table().wrappers:
            self.__cached[name] = value
            super().__setattr__(name, value)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        # Old code patches a private module in order to change what TensorFlow itself does.
        if not name.startswith(("__", "_LegacyModule")) and self.__name__.startswith(_PRIVATE):
            for source in self.__all_sources():
                if _name_of(source) == self.__name__ and name in vars(source) and not isinstance(value, LegacyModule):
                    setattr(source, name, value)
        super().__setattr__(name, value)

    def __reduce__(self) -> Any:
        # cloudpickle stores a function together with the globals that it uses, and `tf` is one.
        return module_at, (self.__path,)

    def __dir__(self) -> List[str]:
        names = {*_own_names(self), *table().members.get(self.__path, ())}
        for source in self.__all_sources():
            names.update(source.__all__ if _is_ours(source) else dir(source))
        return sorted(name for name in names if f"{self.__path}.{name}".lstrip(".") not in _hidden)

    @property
    def __dict__(self) -> Dict[str, Any]:  # type: ignore[override]
        """Complete, since old code picks an optimizer or activation with `tf.train.__dict__[name]`."""
        _own_names(self).update(self.__fill())
        return _WritingThrough(self) if self.__name__.startswith(_PRIVATE) else _own_names(self)

    def __fill(self) -> Dict[str, Any]:
        members = {}
        for name in dir(self):
            with contextlib.suppress(AttributeError, ImportError):
                if not name.startswith("__"):
                    members[name] = getattr(self, name)
        return members

    def __forget(self) -> None:
        own = _own_names(self)
        for name, value in self.__cached.items():
            if own.get(name) is value:
                del own[name]
        self.__cached, self.__sources = {}, None

    def __find(self, name: str, path: str) -> Any:
        if path in _hidden:
            return _ABSENT
        if path in table().names:
            block, target = table().names[path]
            return _load(target, block)
        if path in table().members:
            return module_at(path)
        for source in self.__all_sources():
            value = _member(source, name)
            if value is _ABSENT:
                continue
            if not (isinstance(value, ModuleType) and value.__name__.startswith(_TENSORFLOW_PACKAGES)):
                return value
            # A private module has the same rows whichever other module it is reached through.
            if self.__name__.startswith(_PRIVATE) and _name_of(value).startswith(_PRIVATE):
                if value.__name__.endswith(f".{name}"):
                    return module_at(value.__name__.partition(".")[2])
            return module_at(path)
        return _ABSENT

    def __all_sources(self) -> List[Any]:
        if self.__sources is None:
            declared = [_load(target, block) for block, target in table().modules.get(self.__path, ())]
            self.__sources = declared + self.__inherited_sources()
        return self.__sources

    def __inherited_sources(self) -> List[Any]:
        if not self.__path:
            return [tf if IS_TF1 else v1]
        parent, _, name = self.__path.rpartition(".")
        found = (_member(source, name) for source in module_at(parent).__all_sources())
        # TensorFlow's lazy stand-ins for Keras lead to Keras 3, which has none of the old API.
        return [it for it in found if issubclass(type(it), ModuleType) and type(it).__name__ != "KerasLazyLoader"]


class _WritingThrough(Dict[str, Any]):
    """The `__dict__` of a private module. Writing to it patches TensorFlow, as setting the attribute does."""

    def __init__(self, module: LegacyModule) -> None:
        super().__init__(_own_names(module))
        self._module = module

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        setattr(self._module, name, value)

    def update(self, *members: Any, **named: Any) -> None:
        for name, value in dict(*members, **named).items():
            self[name] = value


def hide(paths: Iterable[str]) -> None:
    """Take these names out of the namespace, and give back any that were taken out before."""
    _hidden.clear()
    _hidden.update(paths)
    for path in _hidden:
        owner, _, name = path.rpartition(".")
        _own_names(module_at(owner)).pop(name, None)


def module_at(path: str) -> LegacyModule:
    if path not in _modules:
        _modules.setdefault(path, LegacyModule(path))
    return _modules[path]


def resolve(path: str) -> Any:
    """The object at a dotted path below `tensorflow`; raises MissingNameError if there is none."""
    return functools.reduce(getattr, filter(None, path.split(".")), module_at(""))


def import_path(path: str) -> Any:
    """`resolve` as an import statement needs it: loaded now, and failing with an ImportError."""
    try:
        module = resolve(path)
    except MissingNameError as error:
        raise ModuleNotFoundError(str(error), name=f"tensorflow.{path}") from None
    if path in table().modules and not isinstance(module, ModuleType):
        module = module_at(path)  # A package can hide one of its modules behind a function of the same name.
    getattr(module, "__file__", None)
    return module


def table() -> Table:
    return _table_for(versions.current())


@functools.lru_cache(maxsize=None)
def _table_for(version: versions.Version) -> Table:
    return Table(_BLOCKS, version)


def _own_names(module: ModuleType) -> Dict[str, Any]:
    return vars(ModuleType)["__dict__"].__get__(module)


def _is_ours(module: Any) -> bool:
    return module.__name__.startswith("tf1compat.")


def _member(source: Any, name: str) -> Any:
    """An attribute of `source`, or a submodule that nobody has imported yet."""
    if _is_ours(source):
        return getattr(source, name) if name in source.__all__ else _ABSENT
    value = getattr(source, name, _ABSENT)
    if isinstance(source, LegacyModule) or name.startswith("__"):
        return value
    submodule = f"{_name_of(source)}.{name}"
    if value is _ABSENT or (submodule.startswith(_PRIVATE) and issubclass(type(value), ModuleType)):
        try:
            return importlib.import_module(submodule)
        except ModuleNotFoundError as error:
            if not f"{submodule}.".startswith(f"{error.name}."):
                raise
    return value


def _name_of(module: Any) -> str:
    """Real 1.15 has each module under two names, and importing it by the other would run it twice."""
    return module.__name__.replace("tensorflow_core", "tensorflow", 1)


def _load(target: str, block: Block) -> Any:
    if block.prepare:
        _call_once(block.prepare)
    return _object_at(target)


def _object_at(target: str) -> Any:
    if target == "tf" or target.startswith("tf."):
        return resolve(target[3:])
    name, _, attributes = target.partition(":")
    try:
        module = importlib.import_module(name, __package__)
    except ModuleNotFoundError as error:
        package = (error.name or name).partition(".")[0]
        if importlib.util.find_spec(package):
            raise
        raise InstallationError(
            f"this part of the old API needs the package {package}: pip install {package.replace('_', '-')}"
        ) from None
    return functools.reduce(getattr, filter(None, attributes.split(".")), module)


def _call_once(target: str) -> None:
    if target not in _called:
        _called.add(target)
        try:
            _object_at(target)()
        except BaseException:
            _called.discard(target)
            raise


#: The root of the namespace. Code in this package that builds on the old API imports it from here.
tf1: Any = module_at("")

for _block in _BLOCKS:
    if _block.at_start:
        _call_once(_block.at_start)
