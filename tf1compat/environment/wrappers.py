"""Putting a wrapper of the table around a library's function."""

import functools
from typing import Any, Callable, Tuple

import wrapt

#: Takes the function that it wraps, and then the arguments of a call.
Wrapper = Callable[..., Any]


class WrappedFunction(wrapt.ObjectProxy):
    """A function whose calls go through wrappers, the first of them innermost.

    In all else it passes for the real one, so a ufunc keeps `reduce`, and Numba still knows what to compile.
    """

    def __init__(self, real: Callable[..., Any], wrappers: Tuple[Wrapper, ...], reduced: tuple) -> None:
        super().__init__(real)
        self._self_call = functools.reduce(lambda inner, wrapper: functools.partial(wrapper, inner), wrappers, real)
        self._self_reduced = reduced

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._self_call(*arguments, **options)

    def __reduce_ex__(self, protocol: object) -> tuple:
        return self._self_reduced

    def __deepcopy__(self, memo: object = None) -> "WrappedFunction":
        return self

    __copy__ = __deepcopy__


def with_defaults(**defaults: Tuple[int, object]) -> Wrapper:
    """A wrapper that supplies old defaults. Each is given as its position among the arguments, and its value."""

    def wrapper(real: Callable[..., Any], *arguments: object, **options: object) -> Any:
        missing = {name: value for name, (position, value) in defaults.items() if position >= len(arguments)}
        return real(*arguments, **{**missing, **options})

    return wrapper


def with_keywords(**renamed: str) -> Wrapper:
    """A wrapper that takes old keywords, given as `old="new"`."""

    def wrapper(real: Callable[..., Any], *arguments: object, **options: object) -> Any:
        return real(*arguments, **{renamed.get(name, name): value for name, value in options.items()})

    return wrapper
