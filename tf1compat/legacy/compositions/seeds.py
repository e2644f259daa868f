"""Graph-level seeds. TF1 seeded each random op with the number of ops that the graph had before it."""

import contextlib
from typing import Any, Callable, Hashable, Iterator, Optional, Tuple

from tf1compat import locations, versions
from tf1compat._tf import tf, v1
from tf1compat._tf.rerouting import surrounds
from tf1compat._tf.v2.graph_state import notes, run_iterations_in_turn
from tf1compat.errors import KnownDifferenceWarning


def count_unbuilt(ops: int) -> None:
    """The emulated version built `ops` more ops here than we do (or fewer, if negative)."""
    state = notes(v1.get_default_graph())
    state["unbuilt"] = state.get("unbuilt", 0) + ops


def count_unbuilt_once(kind: Hashable, ops: int) -> None:
    """`count_unbuilt` for ops that the emulated version built only for the first of their `kind` in a graph."""
    seen = notes(v1.get_default_graph()).setdefault("kinds", set())
    if kind not in seen:
        seen.add(kind)
        count_unbuilt(ops)


@contextlib.contextmanager
def counted_as(ops: int) -> Iterator[None]:
    """What is built in this block took `ops` ops on the emulated version, so no count is lost in it."""
    graph = v1.get_default_graph()
    start, was_lost = _position(graph), "lost" in notes(graph)
    yield
    if not was_lost:
        notes(graph).pop("lost", None)
    count_unbuilt(start + ops - _position(graph))


@contextlib.contextmanager
def counted_later(ops: int) -> Iterator[None]:
    """The emulated version built these `ops` after the random ops of this block. We build them before.

    A negative number stands for ops that it built before them, and we after.
    """
    count_unbuilt(-ops)
    yield
    count_unbuilt(ops)


def _position(graph: Any) -> int:
    return graph.version + notes(graph).get("unbuilt", 0)


def lose_count(cause: str) -> None:
    """The emulated version built another number of ops for `cause`, and we don't know how many."""
    notes(v1.get_default_graph()).setdefault("lost", cause)


def warn_of_difference(difference: str, detail: str = "") -> None:
    locations.warn(KnownDifferenceWarning(f"{difference} than on TensorFlow {versions.current()}{detail}"))


@surrounds(v1.get_seed)
def get_seed(original: Callable, op_seed: Optional[int]) -> Tuple[Any, Any]:
    graph = v1.get_default_graph()
    if op_seed is None and graph.seed is not None and not tf.executing_eagerly():
        state = notes(graph)
        op_seed = _position(graph)
        if "lost" in state and not state.get("warned"):
            state["warned"] = True
            warn_of_difference(
                "random ops made from here on draw other numbers",
                ". Under a graph-level seed their seeds depend on how many ops precede them, and that release built "
                f"another number for {state['lost']}. Ops with a `seed` of their own are not affected.",
            )
    if op_seed is not None:
        # Old executors made a loop's draws in the order of its iterations. Today's do only if they have to.
        run_iterations_in_turn(graph)
    return original(op_seed)
