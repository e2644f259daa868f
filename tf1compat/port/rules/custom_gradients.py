"""Overrides, Defun gradients and `custom_gradient`s, each as a `tf.custom_gradient`.

The old gradient function is called once more, on placeholders, and the ops that it builds are ported
like any others. So the mathematics is the same, whatever the function looked like.
"""

import re
import sys
from typing import TYPE_CHECKING, Any, Dict, List, Optional, Tuple

from tf1compat import locations
from tf1compat._tf import v1
from tf1compat._tf.construction import context_of, extending, python_function_of
from tf1compat._tf.functions import called_by
from tf1compat.errors import GradientError
from tf1compat.gradients.sites import Site, custom_gradient_of
from tf1compat.gradients.tensors import is_differentiable
from tf1compat.port import ir
from tf1compat.port.ir import Function, Value
from tf1compat.port.rules import functions
from tf1compat.port.rules.python_source import name_of, users_function
from tf1compat.port.rules.registry import Code, Unportable, observe
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_DECORATOR = "_graph_mode_decorator"

observe(_DECORATOR)


def has_custom_gradient(s: "Scope", op: Any) -> bool:
    site = None if op in s.entered else custom_gradient_of(op)
    if site is None or (site.kind == "internal" and op.type == "PyFunc") or not any(map(is_differentiable, op.outputs)):
        return False
    # Inside the body of a Defun, old TensorFlow heeded only another Defun's grad_func.
    return op.graph is s.lifter.graph or site.kind == "defun_grad_func"


def with_custom_gradient(s: "Scope", op: Any) -> Code:
    site = custom_gradient_of(op)
    assert site is not None
    decorator = next((it for it in reversed(list(s.trace.origin(op).lines)) if it.name == _DECORATOR), None)
    if site.kind == "custom_gradient" and decorator is not None:
        count = decorator.final["flat_result_len"]
        scope, inputs = s.inside(decorator), ir.unique(decorator.final["flat_args"])
        scope.entered.add(decorator)
        parameters = [scope.parameter(it, _parameter_name(s, it, decorator)) for it in inputs]
        outputs, results, name = op.outputs[:count], op.inputs[:count], _decorated_name(s, decorator)
    else:
        scope, inputs, parameters, name = _around_op(s, op, site)
        outputs = results = op.outputs

    backward, gradients = _backward(scope, op, site, len(outputs))
    result = f"({scope.tensors(functions.one_or_tuple(results))}, {backward.as_value()})"
    forward = scope.function(name, parameters, result, kind="module", decorator="tf.custom_gradient")
    forward.location = site.location
    forward.call = next((it for it in reversed(list(s.trace.origin(op).lines)) if it.is_users), None)
    text = functions.call_of(forward, [s.tensor(it) for it in inputs])
    returned = [" + ".join(gradients.get(it, ["None"])) for it in forward.parameters]
    backward.result = returned[0] if len(returned) == 1 else f"({', '.join(returned)})"
    return Code(text, functions.one_or_tuple(outputs))


def _decorated_name(s: "Scope", decorator: Call) -> str:
    """The function's name; for a lambda, that of the function that it calls."""
    inner = (
        call.name
        for op in decorator.ops
        for call in s.trace.origin(op).lines
        if call.ops[0] in decorator.ops and call.is_users
    )
    return next((it for it in (decorator.arguments["f"].__name__, *inner) if it.isidentifier()), "function")


def _parameter_name(s: "Scope", tensor: Any, decorator: Call) -> str:
    inner = (name for call, name in s.trace.names(tensor).items() if call.ops[0] in decorator.ops)
    return next(inner, "x")


def _around_op(s: "Scope", op: Any, site: Site) -> Tuple["Scope", List[Any], List[Value], str]:
    """A scope that holds just `op`, or the body of its Defun; its inputs and parameters; and a name."""
    graph = functions.body_graph(s, op) if called_by(op) else None
    scope = s.inner(lambda it: it is op or it.graph is graph, [op, *s.trace.origin(op).lines])
    if graph is not None:
        return scope, list(op.inputs), functions.enter_body(scope, op, graph), functions.function_name(op)
    inputs = ir.unique([op.inputs[0], *(it for it in op.inputs[1:] if s.static(it) is it)])
    hints = "xyz" if len(inputs) <= 3 else "x" * len(inputs)
    return scope, inputs, list(map(scope.parameter, inputs, hints)), _name(s, op, site)


def _name(s: "Scope", op: Any, site: Site) -> str:
    """That of the user's function, if it did little more than make this op."""
    gradient = re.sub(r"[\W_\d]+$", "", site.name)
    if op.type.startswith("PyFunc"):
        return f"{name_of(users_function(python_function_of(op)), 'python')}_op"
    callers = [it for it in s.trace.origin(op).lines if it.is_users]
    if callers and any(it in op.outputs for it in ir.leaves(callers[-1].result) if hasattr(it, "op")):
        name = callers[-1].name
        if name.isidentifier() and not name.startswith("__") and name != "call":
            if all(it is op or it.type == "Const" for it in callers[-1].ops):
                return name
    is_telling = op.type == "Identity" or (op.type in gradient and op.type != gradient)
    return gradient if is_telling else f"{op.type}_with_{gradient}"


def _backward(forward: "Scope", op: Any, site: Site, count: int) -> Tuple[Function, Dict[Value, List[str]]]:
    """The gradient function, and the source of what it returns for each value that `op` takes."""
    with extending(op.graph, context_of(op)), forward.trace.recording(sys._getframe()):
        start = op.graph.version
        upstream = [v1.placeholder(it.dtype.base_dtype, it.shape) for it in op.outputs[:count]]
        given = [it if is_differentiable(it) else None for it in upstream] + [None] * (len(op.outputs) - count)
        try:
            results = site.function(op, *given)
        except (GradientError, LookupError) as error:
            raise Unportable(f"the gradient {site.name} fails: {error}") from None
    made = set(op.graph.get_operations()[start:])
    scope = forward.inner(made.__contains__)
    parameters = [scope.parameter(it, "dy") for it in upstream]
    if any(it.type == "PyFunc" and _is_deferred(it) for it in made):
        texts = _in_python(scope, op, site, upstream)
    else:
        texts = [it if it is None else scope.tensor(it) for it in results]

    wanted = [(tensor, text) for tensor, text in zip(op.inputs, texts) if text is not None]
    # The texts are collected as one. No literal holds a NUL, and no token a comma, so they can be parted again.
    separator = "\0,,\0"
    function = scope.function("grad", parameters, separator.join(text for _, text in wanted))
    gradients: Dict[Any, List[str]] = {}
    for (tensor, _), text in zip(wanted, function.result.split(separator)):
        gradients.setdefault(_taken_as(forward, tensor), []).append(f"({text})")
    return function, gradients


def _taken_as(forward: "Scope", tensor: Any) -> Optional[Value]:
    """The parameter or variable that an input of the op is."""
    _, text = forward.collect(forward(tensor))
    return next(iter(ir.uses(text)), None)


def _is_deferred(op: Any) -> bool:
    """Whether `op` runs a gradient function that could not be traced, because it calls `eval()`."""
    code = getattr(users_function(python_function_of(op)), "__code__", None)
    return code is not None and locations.is_own(code.co_filename) and code.co_name == "run"


def _in_python(scope: "Scope", op: Any, site: Site, upstream: List[Any]) -> List[Optional[str]]:
    if site.kind == "custom_gradient":
        raise Unportable(f"the gradient {site.name} evaluates tensors. Write it with TensorFlow ops, or tf.py_func.")
    function = scope.lifter.python.source_of(site.source, site.name)
    call = f"eager_gradient({function}, {scope.tensors(list(op.inputs))}, {scope(list(op.outputs), upstream)})"
    return [f"{call}[{index}]" if is_differentiable(it) else None for index, it in enumerate(op.inputs)]
