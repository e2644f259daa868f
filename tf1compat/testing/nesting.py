"""Naming the leaves of nested lists, tuples, dicts and dataclasses."""

import dataclasses
from typing import Any, Callable, Dict, Mapping

from tf1compat.aliases import Nested


def map_leaves(function: Callable[[str, Any], Any], nest: Nested, path: str) -> Nested:
    """Return `nest` with `function(path, leaf)` for each leaf. Lists, tuples and named tuples have the same paths."""
    if dataclasses.is_dataclass(nest):
        nest = {field.name: getattr(nest, field.name) for field in dataclasses.fields(nest)}
    if isinstance(nest, Mapping):
        return {key: map_leaves(function, value, f"{path}[{key!r}]") for key, value in nest.items()}
    if not isinstance(nest, (list, tuple)):
        return function(path, nest)
    items = [map_leaves(function, value, f"{path}[{index}]") for index, value in enumerate(nest)]
    if isinstance(nest, list):
        return items
    return type(nest)(*items) if hasattr(nest, "_fields") else tuple(items)


def leaves(nest: Nested, path: str) -> Dict[str, Any]:
    """Return the leaves by their paths, each of which starts with `path`."""
    found: Dict[str, Any] = {}
    map_leaves(found.__setitem__, nest, path)
    return found
