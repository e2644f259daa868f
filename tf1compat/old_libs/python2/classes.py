"""Giving a class that Python 2 code defines the special methods that Python 3 looks for."""

import builtins
import collections
import operator
import weakref
from typing import Any, Callable

from tf1compat.aliases import Function
from tf1compat.old_libs.python2 import built_in
from tf1compat.source.python2.text import as_text

#: The classes that Python 2 code has defined.
DEFINED: "weakref.WeakSet[type]" = weakref.WeakSet()

_COMPARISONS = ("__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__")


def build_class(body: Function, name: str, *bases: Any, **keywords: Any) -> Any:
    """Carry out a `class` statement."""
    if any(isinstance(base, type) and issubclass(base, collections.OrderedDict) for base in bases):
        bases = tuple(map(built_in, bases))  # As in `class OrderedCounter(Counter, OrderedDict)`.
    cls = builtins.__build_class__(body, name, *bases, **keywords)
    if isinstance(cls, type):
        DEFINED.add(cls)
        for method_name, method in _missing_methods(cls).items():
            type.__setattr__(cls, method_name, method)
    return cls


def _missing_methods(cls: type) -> dict:
    own = vars(cls)
    methods: dict = {}
    if callable(own.get("next")) and "__next__" not in own:
        methods["__next__"] = lambda self: self.next()
    if "__nonzero__" in own:
        methods["__bool__"] = lambda self: bool(own["__nonzero__"](self))
    if "__eq__" in own and own.get("__hash__", False) is None:  # Python 3 has just taken it away.
        methods["__hash__"] = _inherited(cls, "__hash__")
    if "__cmp__" in own:
        methods.update({name: _by_cmp(name) for name in _COMPARISONS if getattr(cls, name) is getattr(object, name)})
    elif "__eq__" in own and cls.__ne__ is object.__ne__:  # `!=` did not ask `__eq__`.
        methods["__ne__"] = lambda self, other: self is not other
    if "__getslice__" in own:
        methods["__getitem__"] = _with_getslice(getattr(cls, "__getitem__", None))
    for name in ("__str__", "__repr__"):
        if hasattr(own.get(name), "__code__"):
            methods[name] = _returning_text(own[name])
    return methods


def _inherited(cls: type, name: str) -> object:
    return next(vars(base)[name] for base in cls.__mro__[1:] if name in vars(base))


def _by_cmp(name: str) -> Callable[[Any, Any], Any]:
    operation = getattr(operator, name)

    def compare(self: Any, other: object) -> Any:
        outcome = self.__cmp__(other)
        return outcome if outcome is NotImplemented else operation(outcome, 0)

    return compare


def _with_getslice(getitem: Any) -> Callable[[Any, Any], Any]:
    def get(self: Any, index: object) -> Any:
        if isinstance(index, slice) and index.step is None:
            bounds = (index.start or 0, 2**63 - 1 if index.stop is None else index.stop)
            return self.__getslice__(*(bound + len(self) if bound < 0 else bound for bound in bounds))
        return getitem(self, index)

    return get


def _returning_text(method: Callable[[Any], Any]) -> Callable[[Any], str]:
    return lambda self: as_text(method(self))
