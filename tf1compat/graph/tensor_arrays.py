"""TensorArrays, and the stacks on which a loop saves values for its gradient.

Both hold eager tensors in Python containers, so a tape follows a value through them as it would through a list.
"""

from typing import Dict, Iterable, List, Optional

from tf1compat._tf import tf
from tf1compat.aliases import DType, Shape, Tensor
from tf1compat.graph import kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Value, known


class EagerArray:
    """A TensorArray. One that collects the gradients of the array `forward` adds up the writes to an index."""

    def __init__(self, size: int, dtype: DType, shape: Shape, forward: Optional["EagerArray"] = None) -> None:
        self.size, self.dtype, self.shape, self.forward = size, dtype, shape, forward
        self.elements: Dict[int, Tensor] = {}
        self.gradients: Dict[bytes, EagerArray] = {}

    def write(self, indices: Iterable[int], values: Iterable[Tensor]) -> Tensor:
        for index, value in zip(map(int, indices), values):
            self.elements[index] = self.elements[index] + value if index in self.elements else value
            self.size = max(self.size, index + 1)
        return _flow()

    def read(self, index: int) -> Tensor:
        if index in self.elements:
            return self.elements[index]
        if self.forward is not None:
            return tf.zeros_like(self.forward.read(index))
        return tf.zeros(next(iter(self.elements.values())).shape if self.elements else self.shape, self.dtype)


def _flow() -> Tensor:
    """Return the scalar by which a graph orders the ops on an array."""
    return tf.constant(0.0)


def create(node: OpNode, inputs: List[Value]) -> List[Value]:
    attrs = kernels.attributes(node)
    return [EagerArray(int(known(inputs[0])), tf.as_dtype(attrs["dtype"]), attrs["element_shape"]), _flow()]


def gradient(node: OpNode, inputs: List[Value]) -> List[Value]:
    array = inputs[0]
    fresh = EagerArray(array.size, array.dtype, array.shape, array)
    return [array.gradients.setdefault(node.attr["source"].s, fresh), _flow()]


def gather(node: OpNode, inputs: List[Value]) -> List[Value]:
    array, indices = inputs[0], known(inputs[1]).numpy().tolist()
    if not indices:
        return [tf.zeros([0, *(kernels.attributes(node)["element_shape"] or array.shape or ())], array.dtype)]
    return [tf.stack([array.read(index) for index in indices])]


def scatter(node: OpNode, inputs: List[Value]) -> List[Value]:
    return [inputs[0].write(known(inputs[1]).numpy(), tf.unstack(known(inputs[2])))]


def concat(node: OpNode, inputs: List[Value]) -> List[Value]:
    parts = [inputs[0].read(index) for index in range(inputs[0].size)]
    return [tf.concat(parts, 0), tf.constant([len(part) for part in parts], tf.int64)]


def split(node: OpNode, inputs: List[Value]) -> List[Value]:
    lengths = known(inputs[2]).numpy().tolist()
    return [inputs[0].write(range(len(lengths)), tf.split(known(inputs[1]), lengths))]


def push(node: OpNode, inputs: List[Value]) -> List[Value]:
    inputs[0].append(known(inputs[1]))
    return inputs[0][-1:]
