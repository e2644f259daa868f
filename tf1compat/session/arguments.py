"""Reducing the fetches and feeds of `Session.run` to single tensors, ops and arrays."""

import copy
import re
import sys
from typing import Any, Dict, Iterator, List, Mapping, NamedTuple, Optional, Tuple

import numpy as np

from tf1compat.aliases import FeedDict, Function, Graph, Nested, Tensor, TensorOrOp
from tf1compat.session.handlers import Proceed, RunCall

#: What the functions here raise for wrong arguments. A handler passes such a call on, so that TensorFlow reports it.
ARGUMENT_ERRORS = (TypeError, ValueError, KeyError, OverflowError)


class Fetch(NamedTuple):
    element: TensorOrOp
    #: Where its value is in the result of the call, such as "[1]['loss']".
    place: str
    #: Whether a hook of a `MonitoredSession` asked for it, and not the caller.
    is_for_hook: bool


def flat_fetches(graph: Graph, fetches: Nested, place: str = "", is_for_hook: bool = False) -> Iterator[Fetch]:
    """Yield each fetched tensor and op in order, with sparse tensors and the like taken apart."""
    if isinstance(fetches, Mapping):
        for index, (key, part) in enumerate(fetches.items()):
            yield from flat_fetches(
                graph, part, _place_in(place, key, index), is_for_hook or hasattr(key, "before_run")
            )
        return
    parts = _parts_of_fetch(fetches)
    if parts is None:
        yield Fetch(graph.as_graph_element(fetches), place, is_for_hook)
    else:
        for index, part in enumerate(parts):
            yield from flat_fetches(graph, part, f"{place}[{index}]", is_for_hook)


def with_values(result: Nested, values: Mapping[str, np.ndarray], place: str = "") -> Nested:
    """Return the result of a run with other `values` at some of the places that `flat_fetches` names."""
    cls = type(result)
    if isinstance(result, Mapping):
        changed: Any = copy.copy(result)
        for index, (key, part) in enumerate(result.items()):
            changed[key] = with_values(part, values, _place_in(place, key, index))
        return changed
    if isinstance(result, (list, tuple)):
        parts = [with_values(part, values, f"{place}[{index}]") for index, part in enumerate(result)]
        return cls(*parts) if hasattr(cls, "_fields") else cls(parts)
    if place not in values:
        return result
    value = values[place].astype(fetched_array(result).dtype)
    return value if isinstance(result, np.ndarray) else value[()]


def flat_feeds(graph: Graph, feed_dict: Optional[FeedDict]) -> Dict[str, object]:
    """Return the value for each fed tensor by the tensor's name. The values are not converted."""
    return {graph.as_graph_element(key, allow_operation=False).name: value for key, value in split_feeds(feed_dict)}


def split_feeds(feed_dict: Optional[FeedDict]) -> Iterator[Tuple[object, object]]:
    """Yield the keys and values, with each key that is a tuple, a sparse tensor or the like taken apart."""
    for key, value in (feed_dict or {}).items():
        keys, values = (_leaves(key), _leaves(value)) if isinstance(key, tuple) else ([key], [value])
        if len(keys) != len(values):
            raise ValueError("a feed is not nested as its key is")
        for part, part_value in zip(keys, values):
            _, _, split_feed = _expansion_for(part)
            yield from split_feed(part, part_value)


def fed_arrays(graph: Graph, feeds: Mapping[str, object]) -> Dict[str, np.ndarray]:
    """Convert the result of `flat_feeds` to the arrays that TensorFlow would feed. They may be the caller's own."""
    return {
        name: fed_array(value, graph.get_tensor_by_name(name).dtype.base_dtype.as_numpy_dtype)
        for name, value in feeds.items()
    }


def fed_array(value: object, dtype: np.dtype) -> np.ndarray:
    """Convert one fed value as old NumPy did, for which an array of one element could stand among numbers in a list."""
    try:
        return np.asarray(value, dtype)
    except ValueError as error:
        if not _is_about_mixed_list(error):
            raise
    return np.array(value, object).astype(dtype)


def accept_mixed_lists(call: RunCall, proceed: Proceed) -> Nested:
    """Handle a call so that TensorFlow's own `run` takes the lists that `fed_array` takes."""
    try:
        return proceed(call)
    except ValueError as error:  # Feeds are converted before any op runs.
        if not _is_about_mixed_list(error):
            raise
    feeds = split_feeds(call.feed_dict)
    converted = {key: np.array(value, object) if isinstance(value, (list, tuple)) else value for key, value in feeds}
    return proceed(call._replace(feed_dict=converted))


def fetched_array(value: object) -> np.ndarray:
    """Return a fetched value as an array. A scalar string comes as bytes, which NumPy would cut at a final NUL."""
    return np.asarray(value, object if isinstance(value, (bytes, str)) else None)


def has_values(tensor: Tensor) -> bool:
    """Return whether a tensor holds numbers, truth values or text, and not a handle."""
    return re.match(r"((b?float|u?int|complex)\d+|bool|string)$", tensor.dtype.base_dtype.name) is not None


def _place_in(place: str, key: object, index: int) -> str:
    """Return the place of a mapping's item. Python 2 would show a key of text with a "u" before it."""
    return f"{place}[{repr(key).lstrip('u') if isinstance(key, (str, int)) else index}]"


def _expansion_for(value: object) -> Tuple[type, Function, Function]:
    """Return the class of an object that may stand for several tensors, and how to split it as a fetch and as a feed.

    They come from TensorFlow's own table, whose last row is for `object`.
    """
    table = sys.modules["tensorflow.python.client.session"]._REGISTERED_EXPANSIONS
    return next(row[:3] for row in table if isinstance(value, row[0]))


def _parts_of_fetch(fetch: Nested) -> Optional[List[Nested]]:
    """Return what a fetch other than a mapping consists of, or None if it is one tensor or op."""
    if isinstance(fetch, (list, tuple)):
        return list(fetch)
    if hasattr(type(fetch), "__attrs_attrs__"):
        return [getattr(fetch, field.name) for field in fetch.__attrs_attrs__]
    cls, split_fetch, _ = _expansion_for(fetch)
    return None if cls is object else split_fetch(fetch)[0]


def _leaves(nest: Nested) -> List[object]:
    return [leaf for part in nest for leaf in _leaves(part)] if isinstance(nest, (list, tuple)) else [nest]


def _is_about_mixed_list(error: ValueError) -> bool:
    return "inhomogeneous" in str(error)
