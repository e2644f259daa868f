"""The ops that have no eager kernel, each with the function that gives its outputs from its inputs.

TensorArrays and stacks hold eager tensors in Python containers, so a tape follows a value through them as it would
through a list.
"""

from typing import Callable, Dict, Iterable, List, Optional

from tf1compat._tf import tf
from tf1compat.aliases import DType, Shape, Tensor
from tf1compat.graph import kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Value, VariableReference, VariableState, known, to_tensor
from tf1compat.session import op_types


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


def _array_create(node: OpNode, inputs: List[Value]) -> List[Value]:
    attrs = kernels.attributes(node)
    return [EagerArray(int(known(inputs[0])), tf.as_dtype(attrs["dtype"]), attrs["element_shape"]), _flow()]


def _array_gradient(node: OpNode, inputs: List[Value]) -> List[Value]:
    array = inputs[0]
    fresh = EagerArray(array.size, array.dtype, array.shape, array)
    return [array.gradients.setdefault(node.attr["source"].s, fresh), _flow()]


def _array_gather(node: OpNode, inputs: List[Value]) -> List[Value]:
    array, indices = inputs[0], known(inputs[1]).numpy().tolist()
    if not indices:
        return [tf.zeros([0, *(kernels.attributes(node)["element_shape"] or array.shape or ())], array.dtype)]
    return [tf.stack([array.read(index) for index in indices])]


def _array_scatter(node: OpNode, inputs: List[Value]) -> List[Value]:
    return [inputs[0].write(known(inputs[1]).numpy(), tf.unstack(known(inputs[2])))]


def _array_concat(node: OpNode, inputs: List[Value]) -> List[Value]:
    parts = [inputs[0].read(index) for index in range(inputs[0].size)]
    return [tf.concat(parts, 0), tf.constant([len(part) for part in parts], tf.int64)]


def _array_split(node: OpNode, inputs: List[Value]) -> List[Value]:
    lengths = known(inputs[2]).numpy().tolist()
    return [inputs[0].write(range(len(lengths)), tf.split(known(inputs[1]), lengths))]


def _push(node: OpNode, inputs: List[Value]) -> List[Value]:
    inputs[0].append(known(inputs[1]))
    return inputs[0][-1:]


def _constant(node: OpNode, inputs: List[Value]) -> List[Value]:
    return [to_tensor(tf.make_ndarray(node.attr["value"].tensor), node.op.outputs[0].dtype)]


def _forward(node: OpNode, inputs: List[Value]) -> List[Value]:
    return inputs[: len(node.outputs)]


def _resource_gather(node: OpNode, inputs: List[Value]) -> List[Value]:
    batch_dims = kernels.attributes(node).get("batch_dims", 0)
    return [tf.gather(known(inputs[0]), known(inputs[1]), axis=batch_dims, batch_dims=batch_dims)]


#: By `OpNode.action`. None of a rule's inputs is dead or unknown.
RULES: Dict[str, Callable[[OpNode, List[Value]], List[Value]]] = {
    **dict.fromkeys(("Const", "HostConst"), _constant),
    **dict.fromkeys((*op_types.FORWARDING, "IdentityN", "NoOp", "ControlTrigger"), _forward),
    "FakeParam": lambda node, inputs: [tf.zeros([], node.op.outputs[0].dtype)],  # The output of the other branch.
    # A session rewrites these two before it runs them.
    "AccumulateNV2": lambda node, inputs: kernels.run("AddN", inputs, {"N": len(inputs), "T": node.attr["T"].type}),
    "ParallelConcat": lambda node, inputs: [tf.concat([known(value) for value in inputs], 0)],
    # Variables. The interpreter holds their state, and `kernels.write` runs all writes.
    "TemporaryVariable": lambda node, inputs: [VariableReference(VariableState())],
    **dict.fromkeys(("ReadVariableOp", "DestroyTemporaryVariable"), lambda node, inputs: [known(inputs[0])]),
    **dict.fromkeys(op_types.INITIALIZED_TESTS, lambda node, inputs: [tf.constant(inputs[0].state.value is not None)]),
    "VariableShape": lambda node, inputs: [tf.shape(known(inputs[0]), out_type=node.op.outputs[0].dtype)],
    "ResourceGather": _resource_gather,
    "ResourceGatherNd": lambda node, inputs: [tf.gather_nd(known(inputs[0]), known(inputs[1]))],
    # TensorArrays, and the stacks on which a loop saves values for its gradient. A stack is a list.
    "TensorArrayV3": _array_create,
    "TensorArrayGradV3": _array_gradient,
    "TensorArraySizeV3": lambda node, inputs: [tf.constant(inputs[0].size)],
    "TensorArrayReadV3": lambda node, inputs: [inputs[0].read(int(known(inputs[1])))],
    "TensorArrayWriteV3": lambda node, inputs: [inputs[0].write([known(inputs[1])], [known(inputs[2])])],
    "TensorArrayScatterV3": _array_scatter,
    "TensorArrayGatherV3": _array_gather,
    "TensorArrayConcatV3": _array_concat,
    "TensorArraySplitV3": _array_split,
    **dict.fromkeys(("TensorArrayCloseV3", "StackCloseV2"), lambda node, inputs: []),
    "StackV2": lambda node, inputs: [[]],
    "StackPushV2": _push,
    "StackPopV2": lambda node, inputs: [inputs[0].pop()],
}
