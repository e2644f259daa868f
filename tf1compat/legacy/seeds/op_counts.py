"""Keeping count of the ops that the emulated version would have built in a graph.

Where we build another number of ops for a call, we either correct the count or mark it as lost. After that,
the next random op that depends on the count warns.
"""

import contextlib
import functools
from dataclasses import dataclass, field
from typing import Any, Callable, Hashable, Iterator, Optional, Set, TypeVar, cast

from tf1compat import changes
from tf1compat._tf import graph_state, swapping, v1
from tf1compat.aliases import Decorator, Function, Graph
from tf1compat.legacy.known_differences import CallTarget, function_of
from tf1compat.versions import Change

OurFunction = TypeVar("OurFunction", bound=Callable[..., Any])


@dataclass
class OpCount:
    """How the number of ops in one graph differs from the emulated version's."""

    graph: Graph
    #: How many more ops the emulated version built.
    unbuilt: int = 0
    #: The first call for which that number is not known.
    lost_by: Optional[str] = None
    warned: bool = False
    built_once: Set[Hashable] = field(default_factory=set)

    @property
    def total(self) -> int:
        return self.graph.version + self.unbuilt


def op_count() -> OpCount:
    """Return the count of the default graph."""
    graph = v1.get_default_graph()
    return graph_state.notes(graph).setdefault(OpCount, OpCount(graph))


def count_unbuilt(ops: int) -> None:
    """Record that the emulated version built `ops` more ops here than we do, or fewer if negative."""
    op_count().unbuilt += ops


def lose_count(cause: str) -> None:
    """Record that the emulated version built an unknown number of ops for `cause`."""
    count = op_count()
    count.lost_by = count.lost_by or cause


def is_first_in_graph(key: Hashable) -> bool:
    """Return whether the default graph meets `key` for the first time, for ops that were built once per graph."""
    seen = op_count().built_once
    is_first = key not in seen
    seen.add(key)
    return is_first


@contextlib.contextmanager
def counted_as(ops: int) -> Iterator[None]:
    """Count what the `with` statement builds as `ops` ops, even if the count is lost inside it."""
    count = op_count()
    start, lost_by = count.total, count.lost_by
    yield
    count.lost_by = lost_by
    count_unbuilt(start + ops - count.total)


@contextlib.contextmanager
def counted_later(ops: int) -> Iterator[None]:
    """Count `ops` ops that we have built already only after the random ops inside the `with` statement.

    A negative number stands for ops that the emulated version built before those random ops, and we after.
    """
    count_unbuilt(-ops)
    yield
    count_unbuilt(ops)


def extra_ops(call: CallTarget, ops: int, *, before: Optional[Change] = None) -> None:
    """Declare that TensorFlow's `call` built `ops` more ops than it does today, or fewer if negative."""
    why = f"Counts {abs(ops)} {'more' if ops > 0 else 'fewer'} than the ops that are built, for the seeds."
    swapping.before_call(function_of(call), before, why=why, stacklevel=2)(lambda *args, **kwargs: count_unbuilt(ops))


def computes_extra_ops(function: Function, before: Optional[Change] = None) -> Decorator:
    """Like `extra_ops`, but the decorated function returns the number, given the arguments of each call."""

    def decorate(compute: Function) -> Function:
        swap = swapping.before_call(function, before, stacklevel=2)
        swap(functools.wraps(compute)(lambda *args, **kwargs: count_unbuilt(compute(*args, **kwargs))))
        return compute

    return decorate


def fixed_op_count(function: Function, ops: int, *, before: Optional[Change] = None) -> None:
    """Declare that `function` built `ops` ops, however many it builds today."""

    @swapping.wraps_calls(function, before, why=f"Counts what is built as {ops} for the seeds.", stacklevel=2)
    def count(original: Function, *args: Any, **kwargs: Any) -> Any:
        with counted_as(ops):
            return original(*args, **kwargs)


def unknown_op_count(*calls: CallTarget, before: Optional[Change] = None, cause: Optional[str] = None) -> None:
    """Declare that TensorFlow's `calls` built an unknown number of ops. `cause` names them in the warning."""
    why = "Built another number of ops, so the next random op under a graph-level seed warns."
    for call in calls:
        swap = swapping.before_call(function_of(call), before, why=why, stacklevel=2)
        swap(lambda *args, _cause=cause or str(call), **kwargs: lose_count(_cause))


def other_op_count(function: OurFunction) -> OurFunction:
    """Mark a contrib function or method of ours that builds another number of ops than any old release did."""
    return _losing_count(function, before=None)


def op_count_of_1_15(function: OurFunction) -> OurFunction:
    """Mark a contrib function or method of ours that builds or counts as many ops as 1.15 did, but no other release."""
    return _losing_count(function, before=changes.OP_COUNTS_1_15)


def _losing_count(function: OurFunction, before: Optional[Change]) -> OurFunction:
    @functools.wraps(function)
    def marked(*args: Any, **kwargs: Any) -> Any:
        if before is None or not before.happened:
            is_method = "." in function.__qualname__
            lose_count(f"tf.contrib's {type(args[0]).__name__ if is_method else function.__name__}")
        return function(*args, **kwargs)

    return cast(OurFunction, marked)
