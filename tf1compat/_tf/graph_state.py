"""What we remember about a graph that is being built, and the private parts of it that we read and change."""

import contextlib
from typing import Any, Dict, Iterator

from tf1compat._tf import v1
from tf1compat.aliases import Graph, Tensor


def notes(graph: Graph) -> Dict[object, Any]:
    """Return the dictionary of what we remember about a graph, which lives as long as the graph does."""
    if not hasattr(graph, "_tf1compat_notes"):
        graph._tf1compat_notes = {}
    return graph._tf1compat_notes


@contextlib.contextmanager
def noting(graph: Graph, key: object, value: object) -> Iterator[None]:
    """Keep `value` in the notes of `graph` until the `with` statement ends, unless it is taken out before."""
    notes(graph)[key] = value
    try:
        yield
    finally:
        notes(graph).pop(key, None)


def redirect(old: Tensor, new: Tensor) -> None:
    """Make the ops that read the tensor `old` read `new` instead."""
    for op in old.consumers():
        for index, tensor in enumerate(op.inputs):
            if tensor is old:
                op._update_input(index, new)


def run_iterations_in_turn(graph: Graph) -> None:
    """Set `parallel_iterations=1` on the loops whose bodies are being built."""
    context = graph._get_control_flow_context()
    while context is not None:
        if context.IsWhileContext() and context.parallel_iterations != 1:
            context._parallel_iterations = 1
            notes(graph).setdefault("loops in turn", set()).add(context.name)
            for op in graph.get_operations():
                if op.type in ("Enter", "RefEnter") and op.get_attr("frame_name").decode() == context.name:
                    op._set_attr("parallel_iterations", v1.AttrValue(i=1))
        context = context.outer_context


def is_building_loop(graph: Graph) -> bool:
    context = graph._get_control_flow_context()
    return context is not None and context.GetWhileContext() is not None


def was_parallel(graph: Graph, loop_name: str) -> bool:
    """Return whether `run_iterations_in_turn` changed this loop."""
    return loop_name in notes(graph).get("loops in turn", ())
