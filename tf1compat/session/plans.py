"""What one combination of fetches and feed keys comes to, worked out once."""

from typing import Any, List, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf
from tf1compat.session.feeds import Feed, Uncacheable


class Signature(NamedTuple):
    """Sorted names, which is how TensorFlow itself tells one kind of run from another."""

    feeds: Tuple[str, ...]
    fetches: Tuple[str, ...]
    targets: Tuple[str, ...]


class Plan:
    def __init__(self, graph: Any, leaves: Sequence[Any], keys: Sequence[Any]) -> None:
        """Raises Uncacheable for anything but dense tensors and ops of `graph` that may be fetched and fed."""
        # The cache knows these by id, which stays theirs only while they live.
        self._held = (leaves, keys)
        self.fetched = [_element(graph, leaf) for leaf in leaves]
        fed = [_element(graph, key) for key in keys]
        self.signature = Signature(
            tuple(sorted({it.name for it in fed})),
            tuple(sorted({it.name for it in self.fetched if not isinstance(it, tf.Operation)})),
            tuple(sorted({it.name for it in self.fetched if isinstance(it, tf.Operation)})),
        )
        if not (
            self.fetched
            and all(graph.is_fetchable(getattr(it, "op", it)) for it in self.fetched)
            and all(not isinstance(it, tf.Operation) and graph.is_feedable(it) for it in fed)
            and len(self.signature.feeds) == len(fed)
            and set(self.signature.feeds).isdisjoint(self.signature.fetches)
        ):
            raise Uncacheable
        self._feeds = sorted(((position, Feed(it)) for position, it in enumerate(fed)), key=lambda it: fed[it[0]].name)
        positions = {name: position for position, name in enumerate(self.signature.fetches)}
        self._positions: List[Optional[int]] = [positions.get(it.name) for it in self.fetched]

    def arguments(self, values: Sequence[Any]) -> List[np.ndarray]:
        """The callable's arguments, from the fed values in the order of the keys."""
        return [feed.array(values[position]) for position, feed in self._feeds]

    def results(self, outputs: Sequence[Any]) -> List[Any]:
        """One result for each leaf, from the callable's outputs."""
        owned = [it.copy() if type(it) is np.ndarray else it for it in outputs]
        return [None if position is None else owned[position] for position in self._positions]


def _element(graph: Any, thing: Any) -> Any:
    if not isinstance(thing, (tf.Tensor, tf.Operation, tf.Variable, str)):
        raise Uncacheable
    try:
        element = graph.as_graph_element(thing)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Uncacheable from None
    if isinstance(element, tf.Operation):
        return element
    dtype = element.dtype.base_dtype
    is_plain = dtype.is_floating or dtype.is_integer or dtype.is_complex or dtype in (tf.bool, tf.string)
    if not is_plain or element.op.type.startswith("GetSessionHandle"):
        raise Uncacheable
    return element
