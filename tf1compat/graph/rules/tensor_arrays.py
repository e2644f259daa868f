"""TensorArrays, and the stacks on which a loop saves values for its gradient.

Both hold eager tensors in Python containers, so a tape follows a value through them as it would through a list.
"""

from typing import Any, Dict, Iterable, List, Optional

from tf1compat._tf import tf
from tf1compat.graph import kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import rule
from tf1compat.graph.values import known


class Array:
    """`forward` is the array whose gradients this one collects: here writes to one index add up."""

    def __init__(self, size: int, dtype: Any, shape: Any, forward: Optional["Array"] = None) -> None:
        self.size, self.dtype, self.shape, self.forward = size, dtype, shape, forward
        self.elements: Dict[int, Any] = {}
        self.gradients: Dict[bytes, Array] = {}

    def write(self, indices: Iterable[int], values: Iterable[Any]) -> None:
        for index, value in zip(map(int, indices), values):
            self.elements[index] = self.elements[index] + value if index in self.elements else value
            self.size = max(self.size, index + 1)

    def read(self, index: int) -> Any:
        if index in self.elements:
            return self.elements[index]
        if self.forward is not None:
            return tf.zeros_like(self.forward.read(index))
        return tf.zeros(next(iter(self.elements.values())).shape if self.elements else self.shape, self.dtype)


def _flow() -> Any:
    """The scalar by which a graph orders the ops on an array."""
    return tf.constant(0.0)


@rule("TensorArrayV3")
def create(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    attrs = kernels.attributes(node)
    return [Array(int(known(inputs[0])), tf.as_dtype(attrs["dtype"]), attrs["element_shape"]), _flow()]


@rule("TensorArrayGradV3")
def gradient(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    array = inputs[0]
    fresh = Array(array.size, array.dtype, array.shape, array)
    return [array.gradients.setdefault(node.attr["source"].s, fresh), _flow()]


@rule("TensorArraySizeV3")
def size(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.constant(inputs[0].size)]


@rule("TensorArrayReadV3")
def read(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [inputs[0].read(int(known(inputs[1])))]


@rule("TensorArrayWriteV3")
def write(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    inputs[0].write([known(inputs[1])], [known(inputs[2])])
    return [_flow()]


@rule("TensorArrayGatherV3")
def gather(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    array, indices = inputs[0], known(inputs[1]).numpy().tolist()
    if not indices:
        return [tf.zeros([0, *(kernels.attributes(node)["element_shape"] or array.shape or ())], array.dtype)]
    return [tf.stack([array.read(index) for index in indices])]


@rule("TensorArrayScatterV3")
def scatter(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    inputs[0].write(known(inputs[1]).numpy(), tf.unstack(known(inputs[2])))
    return [_flow()]


@rule("TensorArrayConcatV3")
def concat(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    parts = [inputs[0].read(index) for index in range(inputs[0].size)]
    return [tf.concat(parts, 0), tf.constant([len(part) for part in parts], tf.int64)]


@rule("TensorArraySplitV3")
def split(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    lengths = known(inputs[2]).numpy().tolist()
    inputs[0].write(range(len(lengths)), tf.split(known(inputs[1]), lengths))
    return [_flow()]


@rule("TensorArrayCloseV3", "StackCloseV2")
def close(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return []


@rule("StackV2")
def stack(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [[]]


@rule("StackPushV2")
def push(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    inputs[0].append(known(inputs[1]))
    return inputs[0][-1:]


@rule("StackPopV2")
def pop(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [inputs[0].pop()]
