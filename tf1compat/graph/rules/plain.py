"""Constants, ops that only pass values on, and ops that a session rewrites before it runs them."""

from typing import List

from tf1compat._tf import tf
from tf1compat.graph import kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import RuleContext, rule
from tf1compat.graph.values import Value, known, to_tensor
from tf1compat.session import op_types


@rule("Const", "HostConst")
def constant(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return [to_tensor(tf.make_ndarray(node.attr["value"].tensor), node.op.outputs[0].dtype)]


@rule(*op_types.FORWARDING, "IdentityN", "NoOp", "ControlTrigger")
def forward(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return inputs[: len(node.outputs)]


@rule("FakeParam")
def unused_branch_output(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return [tf.zeros([], node.op.outputs[0].dtype)]


@rule("AccumulateNV2")
def accumulate(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return kernels.run("AddN", inputs, {"N": len(inputs), "T": node.attr["T"].type})


@rule("ParallelConcat")
def parallel_concat(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return [tf.concat([known(value) for value in inputs], 0)]
