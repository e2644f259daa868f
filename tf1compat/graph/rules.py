"""The table of the ops that have no eager kernel, each with the function that gives its outputs from its inputs."""

from typing import Callable, Dict, List

from tf1compat._tf import tf
from tf1compat.graph import kernels, tensor_arrays, variables
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Value, VariableReference, VariableState, known, to_tensor
from tf1compat.session import op_types


def _constant(node: OpNode, inputs: List[Value]) -> List[Value]:
    return [to_tensor(tf.make_ndarray(node.attr["value"].tensor), node.op.outputs[0].dtype)]


def _forward(node: OpNode, inputs: List[Value]) -> List[Value]:
    return inputs[: len(node.outputs)]


#: By `OpNode.action`. None of a rule's inputs is dead or unknown.
RULES: Dict[str, Callable[[OpNode, List[Value]], List[Value]]] = {
    **dict.fromkeys(("Const", "HostConst"), _constant),
    **dict.fromkeys((*op_types.FORWARDING, "IdentityN", "NoOp", "ControlTrigger"), _forward),
    "FakeParam": lambda node, inputs: [tf.zeros([], node.op.outputs[0].dtype)],  # The output of the other branch.
    # A session rewrites these two before it runs them.
    "AccumulateNV2": lambda node, inputs: kernels.run("AddN", inputs, {"N": len(inputs), "T": node.attr["T"].type}),
    "ParallelConcat": lambda node, inputs: [tf.concat([known(value) for value in inputs], 0)],
    # Variables. The interpreter holds their state, and `variables.write` runs all writes.
    "TemporaryVariable": lambda node, inputs: [VariableReference(VariableState())],
    **dict.fromkeys(("ReadVariableOp", "DestroyTemporaryVariable"), lambda node, inputs: [known(inputs[0])]),
    **dict.fromkeys(op_types.INITIALIZED_TESTS, lambda node, inputs: [tf.constant(inputs[0].state.value is not None)]),
    "VariableShape": lambda node, inputs: [tf.shape(known(inputs[0]), out_type=node.op.outputs[0].dtype)],
    "ResourceGather": variables.gather,
    "ResourceGatherNd": lambda node, inputs: [tf.gather_nd(known(inputs[0]), known(inputs[1]))],
    # TensorArrays, and the stacks on which a loop saves values for its gradient. A stack is a list.
    "TensorArrayV3": tensor_arrays.create,
    "TensorArrayGradV3": tensor_arrays.gradient,
    "TensorArraySizeV3": lambda node, inputs: [tf.constant(inputs[0].size)],
    "TensorArrayReadV3": lambda node, inputs: [inputs[0].read(int(known(inputs[1])))],
    "TensorArrayWriteV3": lambda node, inputs: [inputs[0].write([known(inputs[1])], [known(inputs[2])])],
    "TensorArrayScatterV3": tensor_arrays.scatter,
    "TensorArrayGatherV3": tensor_arrays.gather,
    "TensorArrayConcatV3": tensor_arrays.concat,
    "TensorArraySplitV3": tensor_arrays.split,
    **dict.fromkeys(("TensorArrayCloseV3", "StackCloseV2"), lambda node, inputs: []),
    "StackV2": lambda node, inputs: [[]],
    "StackPushV2": tensor_arrays.push,
    "StackPopV2": lambda node, inputs: [inputs[0].pop()],
}
