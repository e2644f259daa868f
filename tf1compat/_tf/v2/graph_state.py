"""Keeping what old compositions remember about a graph on the graph itself."""

from typing import Any, Dict


def notes(graph: Any) -> Dict[Any, Any]:
    """A place for what we remember about a graph, which lives as long as the graph does."""
    if not hasattr(graph, "_tf1compat_notes"):
        graph._tf1compat_notes = {}
    return graph._tf1compat_notes


def redirect(old: Any, new: Any) -> None:
    """Make the ops that read the tensor `old` read `new` instead."""
    for op in old.consumers():
        for index, tensor in enumerate(op.inputs):
            if tensor is old:
                op._update_input(index, new)
