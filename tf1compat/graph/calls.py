"""Running the calls of a Defun or a `tf.function`, and the `cond` and `while_loop` that are built from functions."""

from typing import Callable, List

from tf1compat._tf import tf
from tf1compat.graph.nodes import Library, OpNode
from tf1compat.graph.values import Value, known, standing_for


def run_call(node: OpNode, inputs: List[Value], library: Library, call: Callable[..., List[Value]]) -> List[Value]:
    """Return the outputs of an op in `op_types.CALLS`. `call` is `Interpreter.call`."""
    if node.action in ("If", "StatelessIf"):
        branch = "then_branch" if known(inputs[0]).numpy() else "else_branch"
        return call(node.attr[branch].func.name, inputs[1:])
    if node.action in ("Case", "StatelessCase"):
        branches, index = node.attr["branches"].list.func, int(known(inputs[0]))
        return call(branches[index if 0 <= index < len(branches) else -1].name, inputs[1:])
    if node.action in ("While", "StatelessWhile"):
        while known(call(node.attr["cond"].func.name, inputs)[0]).numpy():
            inputs = call(node.attr["body"].func.name, inputs)
        return inputs
    name = node.callees[0]
    if node.action != "SymbolicGradient":
        return call(name, inputs, f"{node.name}/")

    # It takes the function's inputs and the gradients of its outputs, and gives the gradients of those inputs.
    grad_func = library.gradient_of(name)
    if grad_func is not None:
        return call(grad_func, inputs)
    count = len(node.outputs)
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        xs = [standing_for(known(value), known(value)) for value in inputs[:count]]
        tape.watch([x for x in xs if x.dtype.is_floating or x.dtype.is_complex])
        ys = [known(value) for value in call(name, xs)]
    gradients = tape.gradient(ys, xs, [known(value) for value in inputs[count:]])
    return [tf.zeros_like(x) if grad is None else tf.convert_to_tensor(grad) for x, grad in zip(xs, gradients)]
