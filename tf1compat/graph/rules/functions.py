"""Calls of a Defun or a `tf.function`, and the `cond` and `while_loop` that are built from functions."""

from typing import Any, List

from tf1compat._tf import tf
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import rule
from tf1compat.graph.values import known, standing_for
from tf1compat.session import op_types


@rule(*op_types.PLAIN_CALLS)
def call(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return interpreter.call(node.callees[0], inputs, f"{node.name}/")


@rule("If", "StatelessIf")
def cond(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    branch = "then_branch" if known(inputs[0]).numpy() else "else_branch"
    return interpreter.call(node.attr[branch].func.name, inputs[1:])


@rule("Case", "StatelessCase")
def case(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    branches, index = node.attr["branches"].list.func, int(known(inputs[0]))
    return interpreter.call(branches[index if 0 <= index < len(branches) else -1].name, inputs[1:])


@rule("While", "StatelessWhile")
def loop(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    while known(interpreter.call(node.attr["cond"].func.name, inputs)[0]).numpy():
        inputs = interpreter.call(node.attr["body"].func.name, inputs)
    return inputs


@rule("SymbolicGradient")
def symbolic_gradient(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    """From a function's inputs and its outputs' gradients to its inputs' gradients."""
    name = node.callees[0]
    grad_func = interpreter.library.gradient_of(name)
    if grad_func is not None:
        return interpreter.call(grad_func, inputs)
    count = len(node.outputs)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        xs = [standing_for(known(value), known(value)) for value in inputs[:count]]
        tape.watch([x for x in xs if x.dtype.is_floating or x.dtype.is_complex])
        ys = [known(value) for value in interpreter.call(name, xs)]
    gradients = tape.gradient(ys, xs, [known(value) for value in inputs[count:]])
    return [tf.zeros_like(x) if it is None else tf.convert_to_tensor(it) for x, it in zip(xs, gradients)]
