"""Keeping TF1's graph-level seeds, which depend on the number of ops that were built before each random op.

The contrib blocks build the ops that 1.15 built wherever gradients flow. Where 1.15 spent more ops on constants, shapes
or checks, they say how many with `count_unbuilt`. Such a piece is marked with `op_count_of_1_15`, and one that builds
another number with `other_op_count`.
"""

import functools
from typing import Any, Callable, TypeVar, cast

from tf1compat._tf import IS_TF1
from tf1compat.versions import Change

Piece = TypeVar("Piece", bound=Callable[..., Any])

_COUNTED = Change("1.15", "contrib builds the ops that we count")

if IS_TF1:  # It counts its own ops. Only blocks that 1.15 no longer had are ours there.

    def count_unbuilt(ops: int) -> None: ...

    def lose_count(cause: str) -> None: ...

else:
    from tf1compat.legacy.compositions.seeds import count_unbuilt, lose_count

__all__ = ["count_unbuilt", "lose_count", "op_count_of_1_15", "other_op_count"]


def other_op_count(function: Piece) -> Piece:
    """Marks a function or method that builds another number of ops than TF1 did: the next seeded draw warns."""
    return _losing_the_count(function, when=lambda: True)


def op_count_of_1_15(function: Piece) -> Piece:
    """Marks a function or method that builds as many ops as 1.15 did. Under an older release, the next draw warns."""
    return _losing_the_count(function, when=lambda: not _COUNTED.happened)


def _losing_the_count(function: Piece, when: Callable[[], bool]) -> Piece:
    @functools.wraps(function)
    def marked(*args: Any, **kwargs: Any) -> Any:
        if when():
            is_method = "." in function.__qualname__
            lose_count(f"tf.contrib's {type(args[0]).__name__ if is_method else function.__name__}")
        return function(*args, **kwargs)

    return cast(Piece, marked)
