"""Wrappers, which turn a call in an old form into the call that a function takes today."""

import functools
import inspect
from dataclasses import dataclass, field
from types import MethodType
from typing import Any, Dict, List, Mapping, Optional, Sequence, Tuple

from tf1compat.aliases import Decorator, Function
from tf1compat.errors import UnsupportedError

#: Takes the function that it wraps, and then the arguments of a call.
Wrapper = Function
Keywords = Dict[str, Any]

_IN_PLACE = "_"


@dataclass(frozen=True, eq=False)
class OldSignature:
    """The parameters that a function used to have. It is a `Wrapper`, and takes today's keywords as well."""

    #: The positional parameters, separated by spaces. Those at the start that have not moved can be written "_".
    order: str = ""
    #: The present name of each parameter that had another.
    renamed: Mapping[str, str] = field(default_factory=dict)
    #: Parameters that are gone and had no effect, separated by spaces.
    ignored: str = ""
    #: The defaults that were different, by the present name of their parameter.
    defaults: Mapping[str, object] = field(default_factory=dict)

    def __call__(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        in_place = args[: self.order.split().count(_IN_PLACE)] if self.order else args
        keywords = self.keywords(args, kwargs)
        for name, default in self.defaults.items():
            if name not in _positional_parameters(original)[: len(in_place)]:
                keywords.setdefault(name, default)
        return original(*in_place, **keywords)

    def keywords(self, args: Sequence[object], kwargs: Mapping[str, object]) -> Keywords:
        """Return the arguments of a call by their present names, without the positional ones that stay in place."""
        order = self.order.split()
        if order and len(args) > len(order):
            raise TypeError(f"this call takes at most {len(order)} positional arguments, but {len(args)} were given")
        given = {name: value for name, value in zip(order, args) if name != _IN_PLACE}
        twice = given.keys() & kwargs.keys()
        if twice:
            raise TypeError(f"got multiple values for argument {min(twice)!r}")
        given.update(kwargs)
        for old, new in self.renamed.items():
            if old in given and new in given:
                raise TypeError(f"got both {old!r} and its later name {new!r}")
        ignored = self.ignored.split()
        return {self.renamed.get(name, name): value for name, value in given.items() if name not in ignored}

    def __str__(self) -> str:
        order = self.order.split()
        in_place = order.count(_IN_PLACE)
        parts = [f"({', '.join(order[in_place:])}) by position, from argument {in_place + 1} on"] if order else []
        parts += [f"{old} for {new}" for old, new in self.renamed.items()]
        parts += [f"{name}, which is ignored" for name in self.ignored.split()]
        parts += [f"the default {name}={default!r}" for name, default in self.defaults.items()]
        return f"Takes {'; '.join(parts)}."


def earlier_order(function: Function, without: str = "", adding: Optional[Tuple[str, str]] = None) -> str:
    """Return an `OldSignature.order`, made from the parameters that `function` has today.

    `without` is a parameter that came later. `adding` is one that is gone, and the one that it stood before.
    """
    today = _positional_parameters(function)
    order = [name for name in today if name != without]
    if adding:
        name, successor = adding
        order.insert(order.index(successor) if successor in order else len(order), name)
    in_place = next((place for place, name in enumerate(order) if [name] != today[place : place + 1]), len(order))
    return " ".join([_IN_PLACE] * in_place + order[in_place:])


def wrapped(original: Function, wrapper: Wrapper) -> Any:
    """Return a function whose calls go through `wrapper`. For a class it is a subclass, with `__init__` wrapped."""
    if inspect.isclass(original):
        initialize = original.__init__

        @functools.wraps(initialize)
        def __init__(self: object, *args: Any, **kwargs: Any) -> None:
            wrapper(MethodType(initialize, self), *args, **kwargs)

        return type(original.__name__, (original,), {"__init__": __init__, "__module__": original.__module__})

    @functools.wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    return call


def describe(wrapper: Wrapper) -> str:
    """Return what a wrapper or replacement is for: an old signature in words, or the start of a docstring."""
    if isinstance(wrapper, OldSignature):
        return str(wrapper)
    docstring = wrapper.__doc__ if inspect.isfunction(wrapper) or inspect.isclass(wrapper) else None
    return " ".join((docstring or "").partition("\n\n")[0].split())


def _positional_parameters(function: Function) -> List[str]:
    # A bound method is not cached, which would keep its object alive.
    return _parameters_of(function.__func__)[1:] if inspect.ismethod(function) else _parameters_of(function)


@functools.lru_cache(maxsize=None)
def _parameters_of(function: Function) -> List[str]:
    parameters = inspect.signature(function).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]


def refuses(**ways_out: str) -> Decorator:
    """Make a function raise UnsupportedError if one of these parameters is given a value. `check` reports that too."""

    def decorate(function: Function) -> Function:
        owner, signature = function.__qualname__.replace(".__init__", ""), inspect.signature(function)
        messages = {name: f"{owner}({name}=...) is not supported: {way_out}" for name, way_out in ways_out.items()}

        @functools.wraps(function)
        def checking(*args: Any, **kwargs: Any) -> Any:
            given = signature.bind(*args, **kwargs).arguments
            for name, message in messages.items():
                if given.get(name, kwargs.get(name)) is not None:
                    raise UnsupportedError(message)
            return function(*args, **kwargs)

        vars(checking)["_tf1compat_refusals"] = messages
        return checking

    return decorate


def refusals_of(function: Any) -> Mapping[str, str]:
    """Return the message for each parameter that a function, or a class's constructor, `refuses`."""
    return getattr(function.__init__ if inspect.isclass(function) else function, "_tf1compat_refusals", {})
