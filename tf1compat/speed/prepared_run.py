"""What the cache works out once for a combination of fetches and feed keys: its checks and conversions."""

from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Graph, Operation, Tensor, TensorOrOp
from tf1compat.session.arguments import ARGUMENT_ERRORS, fed_array, has_values
from tf1compat.session.op_types import plain_type
from tf1compat.session.walks import op_of, parents, reachable

_CONVERTIBLE = (np.ndarray, np.generic, list, tuple, float, int, bytes, str)


class Uncacheable(Exception):
    """This call must go to TensorFlow's own `run`, which either handles it or raises the usual error."""


class RunSignature(NamedTuple):
    """The sorted names by which TensorFlow itself tells one run from another, as in its `CallableOptions`."""

    feed: Tuple[str, ...]
    fetch: Tuple[str, ...]
    target: Tuple[str, ...]


class PreparedRun:
    """Translates between the arguments and results of `Session.run` and those of a callable.

    Creating one raises Uncacheable for anything but dense tensors and ops of `graph` that may be fetched and fed.
    """

    def __init__(self, graph: Graph, leaves: Sequence[object], feed_keys: Sequence[object]) -> None:
        # The cache knows these by id, which stays theirs only while they live.
        self._kept_alive = (leaves, feed_keys)
        self.fetched = [_graph_element(graph, leaf) for leaf in leaves]
        fed = [_graph_element(graph, key) for key in feed_keys]
        self.signature = RunSignature(
            tuple(sorted({tensor.name for tensor in fed})),
            tuple(sorted({fetch.name for fetch in self.fetched if not isinstance(fetch, tf.Operation)})),
            tuple(sorted({fetch.name for fetch in self.fetched if isinstance(fetch, tf.Operation)})),
        )
        if not (
            self.fetched
            and all(graph.is_fetchable(op_of(fetch)) for fetch in self.fetched)
            and all(not isinstance(tensor, tf.Operation) and graph.is_feedable(tensor) for tensor in fed)
            and len(self.signature.feed) == len(fed)
            and set(self.signature.feed).isdisjoint(self.signature.fetch)
        ):
            raise Uncacheable
        feeds = {tensor.name: (position, _FedTensor(tensor)) for position, tensor in enumerate(fed)}
        self._feeds = [feeds[name] for name in self.signature.feed]
        positions = {name: position for position, name in enumerate(self.signature.fetch)}
        self._positions: List[Optional[int]] = [positions.get(fetch.name) for fetch in self.fetched]

    def arguments(self, values: Sequence[object]) -> List[np.ndarray]:
        """Return the callable's arguments, given the fed values in the order of the keys."""
        return [feed.array(values[position]) for position, feed in self._feeds]

    def results(self, outputs: Sequence[np.ndarray]) -> List[Optional[np.ndarray]]:
        """Return one result for each leaf of the fetches, given the callable's outputs."""
        owned = [output.copy() if type(output) is np.ndarray else output for output in outputs]
        return [None if position is None else owned[position] for position in self._positions]


class _FedTensor:
    """Converts and checks the values for one tensor, since a callable checks neither dtype nor shape."""

    __slots__ = ("_declared_shape", "_dtype", "_fitting_shape", "_tensor")

    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor
        self._dtype = np.dtype(tensor.dtype.as_numpy_dtype)
        # The last array shape that fitted, and the tensor's shape at that time: `set_shape` can narrow it.
        self._fitting_shape: Optional[tuple] = None
        self._declared_shape = None

    def array(self, value: object) -> np.ndarray:
        if type(value) is not np.ndarray or value.dtype is not self._dtype:
            value = self._converted(value)
        declared = self._tensor.shape
        if value.shape != self._fitting_shape or declared is not self._declared_shape:
            if not declared.is_compatible_with(value.shape):
                raise Uncacheable
            self._fitting_shape, self._declared_shape = value.shape, declared
        return value

    def _converted(self, value: object) -> np.ndarray:
        if not isinstance(value, _CONVERTIBLE):
            raise Uncacheable
        try:
            array = fed_array(value, self._dtype)
        except (*ARGUMENT_ERRORS, NotImplementedError):
            raise Uncacheable from None
        if isinstance(value, int) and array.item() != value:  # The dtype cannot hold this integer.
            raise Uncacheable
        return array


def _graph_element(graph: Graph, fetch_or_key: object) -> TensorOrOp:
    if not isinstance(fetch_or_key, (tf.Tensor, tf.Operation, tf.Variable, str)):
        raise Uncacheable
    try:
        element = graph.as_graph_element(fetch_or_key)
    except (*ARGUMENT_ERRORS, AttributeError):
        raise Uncacheable from None
    if not isinstance(element, tf.Operation):
        if not has_values(element) or element.op.type.startswith("GetSessionHandle"):
            raise Uncacheable
    return element


class Liveness:
    """Finds which tensors of one graph may be dead, that is, lie in a branch and have no value if it is not taken."""

    def __init__(self) -> None:
        #: For each op, how many branches it lies in.
        self._depths: Dict[str, int] = {}

    def may_be_dead(self, op: Operation) -> bool:
        for ancestor in reachable([op], self._unknown_parents):
            depth = max((self._depths.get(parent.name, 0) for parent in _forward_parents(ancestor)), default=0)
            self._depths[ancestor.name] = max(0, depth + _change_of_depth(ancestor))
        return self._depths[op.name] > 0

    def _unknown_parents(self, op: Operation) -> List[Operation]:
        return [parent for parent in _forward_parents(op) if parent.name not in self._depths]


def _forward_parents(op: Operation) -> List[Operation]:
    """Return the ops that `op` waits for, except those that close a loop."""
    return [parent for parent in parents(op) if plain_type(parent.type) != "NextIteration"]


def _change_of_depth(op: Operation) -> int:
    """Return 1 for an op that leads into a branch, and -1 for one that leads out. A loop is no branch, as it ends."""
    if plain_type(op.type) == "Switch":
        return 0 if op.inputs[1].op.type == "LoopCond" else 1
    if plain_type(op.type) == "Merge":
        is_of_loop = any(plain_type(tensor.op.type) == "NextIteration" for tensor in op.inputs)
        return -1 if len(op.inputs) > 1 and not is_of_loop else 0
    return 1 if op.type == "_SwitchN" else 0
