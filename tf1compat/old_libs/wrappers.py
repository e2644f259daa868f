"""Putting a wrapper of the table around a library's function."""

import functools
from typing import Any, Callable, Tuple

#: Takes the function that it wraps, and then the arguments of a call.
Wrapper = Callable[..., Any]


class WrappedFunction:
    """A function whose calls go through wrappers, the first of them innermost.

    In all else it passes for the real one: a ufunc keeps `reduce`, and pandas knows `np.mean` when it is given it.
    `reduced` is what it pickles as.
    """

    def __init__(self, real: Callable[..., Any], wrappers: Tuple[Wrapper, ...], reduced: tuple) -> None:
        self.__wrapped__, self.__doc__, self.__module__ = real, real.__doc__, getattr(real, "__module__", __name__)
        self._call = functools.reduce(lambda inner, wrapper: functools.partial(wrapper, inner), wrappers, real)
        self._reduced = reduced

    def __call__(self, *arguments: object, **options: object) -> Any:
        return self._call(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce__(self) -> tuple:
        return self._reduced

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    @property
    def _numba_type_(self) -> object:
        """Numba asks for this when it compiles a call, and then uses its own version of the real function."""
        from numba.core.registry import cpu_target

        return cpu_target.typing_context.resolve_value_type(self.__wrapped__)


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
