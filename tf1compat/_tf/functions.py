"""TensorFlow's own graph functions, the things that `Defun` defines."""

import copy
import weakref
from typing import Any, List, MutableMapping, Optional, Sequence

from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import notes
from tf1compat._tf.interpreting import execute
from tf1compat._tf.op_hooks import is_branch, without_listener
from tf1compat._tf.private import require
from tf1compat.aliases import DType, Function, Graph, Operation, Tensor, Tensors

_function = require("Defun", ".framework.function")
gradients_module = require("Defun", ".ops.gradients_util")
symbolic_gradient = require("Defun", ".ops.gradients_util:_SymGrad")
_to_graph_def = require("Defun", ".framework.function_def_to_graph:function_def_to_graph_def")
_FuncGraph = require("Defun", ".framework.func_graph:FuncGraph")

#: A function with fixed input types. It traces its body once, when it is first needed.
Defined = require("Defun", ".framework.function:_DefinedFunction")
#: An instance of it, in annotations.
GraphFunction = Any


def called_by(op: Operation) -> Optional[GraphFunction]:
    """Return the function that `op` calls, if it is the call of a Defun."""
    function = getattr(op, "__defun", None) or op.graph._get_function(op.type)
    return function if isinstance(function, Defined) else None


def grad_func_of(function: GraphFunction) -> Optional[GraphFunction]:
    """Return the function object given as `grad_func`, or None."""
    return function._grad_func


def calls_functions(function: GraphFunction) -> bool:
    return bool(function._sub_functions)


def body_of(function: GraphFunction) -> Optional[Function]:
    """Return the Python function that was traced, or None if `function` was imported from a graph file."""
    return function._func


def output_types(function: GraphFunction) -> List[DType]:
    return [tf.as_dtype(output.type) for output in function._signature.output_arg]


def forget_python_gradient(op: Operation) -> None:
    """Make this one call of a Defun ignore its `python_grad_func`."""
    plain: GraphFunction = copy.copy(called_by(op))
    plain._python_grad_func = None
    setattr(op, "__defun", plain)


def run_eagerly(function: GraphFunction, inputs: Sequence[Tensor]) -> List[Tensor]:
    if function._function_deleter is None:
        for part in (*function._sub_functions.values(), function):
            if isinstance(part, Defined):
                part.definition  # noqa: B018 (read eagerly, it registers the function for as long as it lives)
    return execute(function.name, inputs, (), len(function._signature.output_arg))


def inline(function: GraphFunction, inputs: Tensors, source: Graph, edit: Optional[Function] = None) -> List[Tensor]:
    """Copy the ops of `function` to the default graph, each NodeDef through `edit`, and return its outputs.

    `source` is the graph where it was called; an imported function finds its callees only there.
    """
    graph = v1.get_default_graph()
    for callee in (function._sub_functions if body_of(function) else source._functions).values():
        getattr(graph, "_add_function_recursive", graph._add_function)(callee)
        if isinstance(callee, Defined):
            callee.add_to_graph(graph)
    definition = function.definition
    body, names = _to_graph_def(definition)
    body.ClearField("library")
    tensors = {f"{argument.name}:0": tensor for argument, tensor in zip(definition.signature.input_arg, inputs)}
    del body.node[: len(inputs)]
    for node in body.node:
        node.attr.pop("_class", None)  # It may ask for the device of an argument, which is no node now.
        if edit:
            edit(node)
    used = {name for node in body.node for name in node.input}
    wanted = [names[definition.ret[output.name]] for output in definition.signature.output_arg]
    inner = [name for name in wanted if name not in tensors]
    with without_listener():  # These ops were made before, so an override that is open now does not apply.
        made = tf.import_graph_def(body, {name: tensors[name] for name in used & set(tensors)}, inner, name="body")
    tensors.update(zip(inner, made or ()))
    return [tensors[name] for name in wanted]


def output_shapes(function: GraphFunction, op: Operation) -> List[tf.TensorShape]:
    """Return the shapes that the body of `function` gives for the inputs of its call `op`."""
    scratch = _FuncGraph("shapes")
    with scratch.as_default():
        inputs = [scratch.capture(tensor) for tensor in op.inputs]
        return [output.shape for output in inline(function, inputs, op.graph)]


def definitions() -> MutableMapping:
    """Return the cache of the functions traced for the default graph, which lives no longer than the graph."""
    graph = v1.get_default_graph()
    while isinstance(graph, _function._FuncGraph) or is_branch(graph):
        graph = graph.outer_graph if is_branch(graph) else graph._outer_graph
    return notes(graph).setdefault("traces of Defuns", weakref.WeakKeyDictionary())
