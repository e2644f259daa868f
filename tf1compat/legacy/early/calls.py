"""Turning a call in an old form into the call that 1.15 takes."""

import functools
import inspect
from typing import Any, Callable, Dict, Sequence, Tuple

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
Arguments = Tuple[Any, ...]
Keywords = Dict[str, Any]


def by_name(names: Sequence[str], args: Arguments, kwargs: Keywords) -> Keywords:
    """All the arguments as keywords, for a function whose parameters were `names`."""
    if len(args) > len(names):
        raise TypeError(f"this call takes at most {len(names)} positional arguments: {', '.join(names)}")
    for name in names[: len(args)]:
        if name in kwargs:
            raise TypeError(f"got multiple values for argument {name!r}")
    return {**dict(zip(names, args)), **kwargs}


def rename(kwargs: Keywords, **new_names: str) -> Keywords:
    for old, new in new_names.items():
        if old in kwargs and new in kwargs:
            raise TypeError(f"got both {old!r} and its later name {new!r}")
    return {new_names.get(name, name): value for name, value in kwargs.items()}


def adapter(adapt: Function) -> Decorator:
    """Make a table's wrapper from `adapt(function, *args, **kwargs)`, which calls the function of 1.15."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def adapted(*args: Any, **kwargs: Any) -> Any:
            return adapt(function, *args, **kwargs)

        return adapted

    return decorate


def in_order(names: Sequence[str]) -> Decorator:
    """A wrapper for a function or class whose parameters were `names`. Those still in their place are "_"."""
    kept = names.count("_")

    def adapt(function: Function, *args: Any, **kwargs: Any) -> Any:
        return function(*args[:kept], **by_name(names[kept:], args[kept:], kwargs))

    def decorate(function: Any) -> Function:
        if inspect.isclass(function):
            initialize = in_order(["_", *names])(function.__init__)
            return type(function.__name__, (function,), {"__init__": initialize, "__module__": function.__module__})
        return adapter(adapt)(function)

    return decorate


def __getattr__(name: str) -> Decorator:
    """`in_order` as a target that a table can spell: ".early.calls:_,_,data_format,name"."""
    if "," not in name:
        raise AttributeError(name)
    return in_order(name.split(","))
