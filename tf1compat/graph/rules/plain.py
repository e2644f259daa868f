"""Constants, ops that only pass values on, and ops that a session rewrites before it runs them."""

from typing import Any, List

from tf1compat._tf import tf
from tf1compat.graph import kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import rule
from tf1compat.graph.values import known, to_tensor
from tf1compat.session import op_types


@rule("Const", "HostConst")
def constant(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [to_tensor(tf.make_ndarray(node.attr["value"].tensor), node.op.outputs[0].dtype)]


@rule(*op_types.FORWARDING, "IdentityN", "NoOp", "ControlTrigger")
def forward(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return inputs[: len(node.outputs)]


@rule("FakeParam")
def unused_branch_output(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.zeros([], node.op.outputs[0].dtype)]


@rule("AccumulateNV2")
def accumulate(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return kernels.run("AddN", inputs, {"N": len(inputs), "T": node.attr["T"].type})


@rule("ParallelConcat")
def parallel_concat(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.concat([known(value) for value in inputs], 0)]
