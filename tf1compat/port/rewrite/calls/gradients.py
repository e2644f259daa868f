"""Custom gradients: overrides, and functions that are defined together with their gradient."""

from typing import Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.flow import Function, Statement, of_type
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.calls.registry import rule
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Layout, Renderer
from tf1compat.port.syntax import Expression, expression

_OP_TYPES = {
    "multiply": "Mul",
    "mul": "Mul",
    "subtract": "Sub",
    "negative": "Neg",
    "divide": "RealDiv",
    "div": "RealDiv",
    "matmul": "MatMul",
    "py_func": "PyFunc",
    "nn.conv2d": "Conv2D",
}
_OPERATORS = {cst.Multiply: "multiply", cst.Add: "add", cst.Subtract: "subtract", cst.Divide: "divide"}
#: The gradients of TensorFlow's own that hand on what they get.
_PASS_THROUGH = ("Identity", "Add")


def overridden(context: Context, node: cst.CSTNode, name: str, function: Expression) -> Expression:
    """Return the op `function`, which `node` names, with the gradient that an override in force gives it."""
    op_type = _OP_TYPES.get(name, name.rpartition(".")[2].title().replace("_", ""))
    statements = context.facts.statements[node]
    names = {statement.overrides.get(op_type) for statement in statements}
    if names <= {None}:
        if (
            name.startswith("contrib.")
            and roles.LAYER_FUNCTIONS.fullmatch(name)
            and any("Relu" in each.overrides for each in statements)
        ):
            context.problem(node, "the override of Relu does not reach this layer's default activation")
        return function
    if len(names) > 1:
        context.problem(node, f"the gradient of {op_type} is overridden in only some calls of this function")
    statement = next(statement for statement in statements if op_type in statement.overrides)
    gradient = _gradient(context, statement, statement.overrides[op_type])
    if gradient is None:
        context.problem(node, f"cannot tell which function gives the gradient of this {op_type}")
        return function
    given = context.plan.analysis.gradients.get(statement.overrides[op_type])
    is_eager = given and any(map(reads_values, of_type(given.value, Function)))
    return context.call(
        "support.with_gradient", function, gradient, **({"eager": cst.Name("True")} if is_eager else {})
    )


def overridden_operator(context: Context, original: cst.BinaryOperation, updated: cst.BinaryOperation) -> Expression:
    name = _OPERATORS.get(type(original.operator))
    if not name or not context.facts.made(original):
        return updated
    plain = expression(f"tf.{name}")
    function = overridden(context, original, name, plain)
    return updated if function is plain else syntax.call(function, updated.left, updated.right)


def reads_values(function: Function) -> bool:
    """Return whether a gradient function calls `eval`."""
    return any(isinstance(node, cst.Attribute) and node.attr.value == "eval" for node in syntax.walk(function.node))


def _gradient(context: Context, statement: Statement, name: object) -> Optional[Expression]:
    given = context.plan.analysis.gradients.get(name)
    if given is None:
        return expression(context.refer("support.pass_through")) if name in _PASS_THROUGH else None
    if given.node and given.read and given.read.statement.frame in statement.frame.enclosing():
        return given.node
    for function in of_type(given.value, Function):
        if isinstance(function.node, cst.Lambda) and function.parent in statement.frame.enclosing():
            return Renderer(context.rules, Layout(), set()).render(function.node)
        if isinstance(function.node, cst.FunctionDef) and function.parent in statement.frame.enclosing():
            return function.node.name
        if isinstance(function.node, cst.FunctionDef) and function.parent.is_module:
            context.imports[context.file].add(f"from {function.parent.file.name} import {function.node.name.value}")
            return function.node.name
    return None


@rule("function.Defun")
def defun(context: Context, call: OldCall, renderer: Renderer) -> Expression:
    given = {name: call[name] for name in ("grad_func", "python_grad_func") if name in call}
    return context.call("support.gradient_from", **given)
