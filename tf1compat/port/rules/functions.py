"""Defuns and `py_func`s: calls of functions that live outside the graph proper."""

from typing import TYPE_CHECKING, Any, List, Optional

from tf1compat._tf.construction import python_function_of
from tf1compat._tf.functions import body_of, called_by
from tf1compat.port.ir import Function, Value
from tf1compat.port.rules.registry import Code, Unportable, observe, op_rule
from tf1compat.session.variables import variable_behind

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_DEFINITION = "_DefinedFunction._create_definition_if_needed_impl"

observe(_DEFINITION)


def body_graph(s: "Scope", op: Any) -> Optional[Any]:
    """The graph that was traced for the Defun that `op` calls."""
    name = getattr(called_by(op), "name", None)
    traced = (it for it in s.trace.calls if it.name == _DEFINITION and "temp_graph" in it.final)
    return next((it.final["temp_graph"] for it in traced if it.arguments["self"].name == name), None)


def function_name(op: Any) -> str:
    body: Any = body_of(called_by(op))
    return getattr(body, "__wrapped__", body).__name__


def enter_body(scope: "Scope", op: Any, graph: Any) -> List[Value]:
    """Let the body of a Defun stand in for its call. Returns a parameter for each input."""
    # What the body captured has no name of its own there.
    captured = {inner: outer for inner, outer in zip(graph.inputs, op.inputs) if inner in graph.extra_args}
    names = {it: scope.trace.name(variable_behind(outer) or outer)[1] or "captured" for it, outer in captured.items()}
    parameters = [scope.parameter(it, names.get(it, it.op.name)) for it in graph.inputs]
    for tensor, parameter in zip(op.inputs, parameters):
        scope.bind(tensor, parameter)
    for tensor, result in zip(op.outputs, graph.outputs):
        scope.bind(tensor, scope.value(result))
    return parameters


def one_or_tuple(items: Any) -> Any:
    return items[0] if len(items) == 1 else tuple(items)


def function_call(s: "Scope", op: Any) -> str:
    graph = body_graph(s, op)
    if graph is None:
        raise Unportable(f"{op.type} is a tf.function or an imported function. Call its Python code directly.")
    scope = s.inner(lambda it: it.graph is graph)
    parameters = enter_body(scope, op, graph)
    function = scope.function(function_name(op), parameters, scope.tensors(one_or_tuple(graph.outputs)), kind="module")
    return call_of(function, [s.tensor(it) for it in op.inputs])


def call_of(function: Function, arguments: List[str]) -> str:
    """Call a function of the module, passing it whatever else it uses."""
    captured = function.free
    function.parameters += captured
    return f"{function.as_value()}({', '.join([*arguments, *map(str, captured)])})"


@op_rule("PyFunc", "PyFuncStateless", "EagerPyFunc")
def py_func(s: "Scope", op: Any) -> Code:
    function = s.lifter.python.source_of(python_function_of(op), "function")
    inputs = f"[{', '.join(map(s.tensor, op.inputs))}]"
    dtypes = op.outputs[0].dtype if len(op.outputs) == 1 else [it.dtype for it in op.outputs]
    if op.type == "EagerPyFunc":
        return Code(f"tf.py_function({function}, {inputs}, {s(dtypes)})")
    shapes = [it.shape for it in op.outputs]
    known = None if all(it.rank is None for it in shapes) else shapes[0] if len(shapes) == 1 else shapes
    return Code(f"numpy_op({function}, {inputs}, {s(dtypes, shape=known)})", effect=not op.outputs)
