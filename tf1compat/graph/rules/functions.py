"""Calls of a Defun or a `tf.function`, and the `cond` and `while_loop` that are built from functions."""

from typing import List

from tf1compat._tf import tf
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import RuleContext, rule
from tf1compat.graph.values import Value, known, standing_for
from tf1compat.session import op_types


@rule(*op_types.PLAIN_CALLS)
def call(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    return context.call(node.callees[0], inputs, f"{node.name}/")


@rule("If", "StatelessIf")
def cond(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    branch = "then_branch" if known(inputs[0]).numpy() else "else_branch"
    return context.call(node.attr[branch].func.name, inputs[1:])


@rule("Case", "StatelessCase")
def case(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    branches, index = node.attr["branches"].list.func, int(known(inputs[0]))
    return context.call(branches[index if 0 <= index < len(branches) else -1].name, inputs[1:])


@rule("While", "StatelessWhile")
def loop(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    while known(context.call(node.attr["cond"].func.name, inputs)[0]).numpy():
        inputs = context.call(node.attr["body"].func.name, inputs)
    return inputs


@rule("SymbolicGradient")
def symbolic_gradient(context: RuleContext, node: OpNode, inputs: List[Value]) -> List[Value]:
    """Return the gradients of a function's inputs, given those inputs and the gradients of its outputs."""
    name = node.callees[0]
    grad_func = context.library.gradient_of(name)
    if grad_func is not None:
        return context.call(grad_func, inputs)
    count = len(node.outputs)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        xs = [standing_for(known(value), known(value)) for value in inputs[:count]]
        tape.watch([x for x in xs if x.dtype.is_floating or x.dtype.is_complex])
        ys = [known(value) for value in context.call(name, xs)]
    gradients = tape.gradient(ys, xs, [known(value) for value in inputs[count:]])
    return [tf.zeros_like(x) if grad is None else tf.convert_to_tensor(grad) for x, grad in zip(xs, gradients)]
