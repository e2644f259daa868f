"""Custom gradients: overrides, and functions that are defined together with their gradient."""

import libcst as cst

from tf1compat.port.analysis.flow import Node
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer, Replacement
from tf1compat.port.syntax import Expression, expression

_OP_TYPES = {"identity": "Identity", "multiply": "Mul", "stop_gradient": "StopGradient", "py_func": "PyFunc"}


def overridden(context: Context, node: Node, call: Replacement) -> Replacement:
    """Give `call` the gradient function that an override in force names for its op."""
    op_type = _OP_TYPES.get(node.name, node.name.rpartition(".")[2].title().replace("_", ""))
    contexts = context.facts.nodes[node.expression]
    if op_type not in node.overrides or not isinstance(call, cst.Call):
        return call
    if any(other.overrides.get(op_type, "") != node.overrides[op_type] for other in contexts):
        context.problem(node.expression, f"the gradient of {op_type} is overridden in only some calls of this function")
    gradient = context.definitions.gradient_for(node, op_type)
    if gradient is None:
        context.problem(node.expression, f"cannot tell which function gives the gradient of this {op_type}")
        return call
    return call.with_changes(func=context.call("support.with_gradient", call.func, expression(gradient)))


@rule("function.Defun")
def defun(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    given = {name: call[name] for name in ("grad_func", "python_grad_func") if name in call}
    return context.call("support.gradient_from", **given)
