"""The arguments of `Session.run`, reduced to single tensors and ops."""

from collections import OrderedDict
from typing import Any, Dict, Iterator, List, Mapping, Optional, Tuple

import numpy as np


def flat_fetches(graph: Any, fetches: Any) -> Dict[str, Any]:
    """Each tensor or op by its place among the fetches, such as "[1]['loss']".

    Summaries and the fetches of hooks are left out, since a clock decides when they are asked for.
    """
    found = ((path, graph.as_graph_element(leaf)) for path, leaf in _leaves(fetches, ""))
    return OrderedDict((path, it) for path, it in found if "Summary" not in getattr(it, "op", it).type)


def flat_feeds(graph: Any, feed_dict: Optional[Mapping[Any, Any]]) -> Dict[str, np.ndarray]:
    """Each fed array by its tensor's name."""
    feeds = {}
    waiting = list((feed_dict or {}).items())
    while waiting:
        key, value = waiting.pop()
        parts = key if isinstance(key, tuple) else _components(key)
        if parts is None:
            tensor = graph.as_graph_element(key, allow_operation=False)
            if isinstance(value, (list, tuple)) and len(set(map(np.ndim, value))) > 1:
                value = np.array(value, object)  # Numbers among arrays of one element, which new NumPy refuses.
            feeds[tensor.name] = np.asarray(value, tensor.dtype.base_dtype.as_numpy_dtype)
        elif len(parts) != len(value):
            raise ValueError("a feed is not nested as its key is")
        else:
            waiting.extend(zip(parts, value))
    return feeds


def _leaves(nest: Any, path: str) -> Iterator[Tuple[str, Any]]:
    if isinstance(nest, Mapping):
        for index, (key, value) in enumerate(nest.items()):
            if not hasattr(key, "before_run"):
                label = repr(key) if isinstance(key, (str, int)) else index
                yield from _leaves(value, f"{path}[{label}]")
        return
    parts = nest if isinstance(nest, (list, tuple)) else _components(nest)
    if parts is None:
        yield path, nest
    else:
        for index, value in enumerate(parts):
            yield from _leaves(value, f"{path}[{index}]")


def _components(value: Any) -> Optional[List[Any]]:
    """The tensors of a SparseTensor or IndexedSlices, in the order of their values' fields."""
    if type(value).__name__ == "SparseTensor":
        return [value.indices, value.values, value.dense_shape if hasattr(value, "dense_shape") else value.shape]
    if type(value).__name__ == "IndexedSlices":
        return [it for it in (value.values, value.indices, value.dense_shape) if it is not None]
    return None
