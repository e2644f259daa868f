"""Modules that show a real module with some names added or replaced, and leave the real one as it is."""

from types import ModuleType
from typing import Any, Callable, Dict, Iterable


class ModuleContents:
    """What a `ModuleProxy` holds: `names`, and otherwise the attributes of `module`, which also takes the writes.

    Nothing is copied, so a change to `module` shows at once. A subclass can work out names as they are asked for.
    """

    def __init__(self, module: ModuleType, **names: object) -> None:
        self.module, self.names = module, names

    def get(self, name: str) -> Any:
        return self.names[name] if name in self.names else getattr(self.module, name)

    def set(self, name: str, value: object) -> None:
        setattr(self.module, name, value)

    def delete(self, name: str) -> None:
        delattr(self.module, name)

    def dir(self) -> Iterable[str]:
        return dir(self.module)


class ModuleProxy(ModuleType):
    """A module that leaves every attribute to its contents, even `__name__` and `__dict__`."""

    __slots__ = ("_contents",)

    def __init__(self, contents: ModuleContents) -> None:
        super().__init__(contents.module.__name__)
        super().__setattr__("_contents", contents)

    def __getattribute__(self, name: str) -> Any:
        return contents_of(self).get(name)

    def __setattr__(self, name: str, value: object) -> None:
        contents_of(self).set(name, value)

    def __delattr__(self, name: str) -> None:
        contents_of(self).delete(name)

    def __dir__(self) -> Iterable[str]:
        return contents_of(self).dir()


#: Returns the `ModuleContents` of a proxy.
contents_of = vars(ModuleProxy)["_contents"].__get__


def overlay(module: ModuleType, **names: object) -> ModuleProxy:
    """Return a proxy of `module` that has these names as well, or in place of its own."""
    return ModuleProxy(ModuleContents(module, **names))


class WriteThroughDict(Dict[str, Any]):
    """A copy of an object's attributes that passes assignments on, since old code sets them through `__dict__`."""

    def __init__(self, items: Dict[str, Any], assign: Callable[[str, Any], None]) -> None:
        super().__init__(items)
        self._assign = assign

    def __setitem__(self, name: str, value: object) -> None:
        self._assign(name, value)
        super().__setitem__(name, value)

    def update(self, *args: Any, **kwargs: Any) -> None:
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __reduce__(self) -> tuple:
        return dict, (dict(self),)
