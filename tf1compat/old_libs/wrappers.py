"""Putting the wrappers of the tables around a library's function."""

import functools
from typing import Any, Sequence

from tf1compat.aliases import Function
from tf1compat.signatures import Wrapper


class WrappedFunction:
    """A function whose calls go through wrappers, the first of them innermost.

    In all else it passes for the real one: a ufunc keeps `reduce`, and pandas knows `np.mean` when it is given it.
    `reduced` is what it pickles as.
    """

    def __init__(self, real: Function, wrappers: Sequence[Wrapper], reduced: tuple) -> None:
        self.__wrapped__, self.__doc__, self.__module__ = real, real.__doc__, getattr(real, "__module__", __name__)
        self._call = functools.reduce(lambda inner, wrapper: functools.partial(wrapper, inner), wrappers, real)
        self._reduced = reduced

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
        return self._reduced

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    @property
    def _numba_type_(self) -> object:
        """The type of the real function, so that Numba compiles a call of this one as a call of that."""
        from numba.core.registry import cpu_target

        return cpu_target.typing_context.resolve_value_type(self.__wrapped__)
