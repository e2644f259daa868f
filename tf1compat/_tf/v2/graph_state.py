"""Keeping what old compositions remember about a graph on the graph itself."""

from typing import Any, Dict


def notes(graph: Any) -> Dict[Any, Any]:
    """A place for what we remember about a graph, which lives as long as the graph does."""
    if not hasattr(graph, "_tf1compat_notes"):
        graph._tf1compat_notes = {}
    return graph._tf1compat_notes
