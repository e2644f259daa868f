"""Keeping the gradient of any op in a SavedModel.

`tf.saved_model.save` can store a gradient only in the form that `tf.custom_gradient` builds: that of an IdentityN
through which an op's outputs and inputs pass. So the saved functions, and they alone, get such a node after each op
that has a gradient of its own. The result loads without tf1compat.
"""

import functools
import threading
import uuid
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from tf1compat._tf import gradient_registry, tf
from tf1compat._tf.private import require
from tf1compat.errors import UnsupportedError

_save = require("Saving gradients", "tensorflow.python.saved_model.save")
_stock_ops_to_trace = require("Saving gradients", "tensorflow.python.saved_model.save:_iterate_op_types")
_stock_fill = require("Saving gradients", "tensorflow.python.saved_model.save:_fill_meta_graph_def")
_shape_and_dtype = require("Saving gradients", "tensorflow.python.ops.default_gradient:shape_and_dtype")

#: From the gradients of all of an op's outputs to those of all its inputs.
Backward = Callable[[Sequence[Any]], Sequence[Any]]

_finders: List[Callable[[Any], Optional[Backward]]] = []
_saving = threading.local()


class _Passage(NamedTuple):
    """The IdentityN that a saved function gets after one op."""

    op: Any
    gradient_name: str
    #: The positions of the op's outputs, and of its inputs, that can have a gradient.
    output_positions: List[int]
    input_positions: List[int]

    @property
    def name(self) -> str:
        return f"{self.op.name}/with_gradient"

    @property
    def inputs(self) -> List[Any]:
        """What passes through it. TensorFlow traces the gradient function with these as its arguments."""
        tensors = [self.op.outputs[position] for position in self.output_positions]
        tensors += [self.op.inputs[position] for position in self.input_positions]
        return [tf.TensorSpec(*_shape_and_dtype(tensor)) for tensor in tensors]


def keep_gradients(finder: Callable[[Any], Optional[Backward]]) -> None:
    """Save the gradient that `finder` gives for an op. It returns None for an op that it has none for."""
    _finders.append(finder)
    _save._iterate_op_types, _save._fill_meta_graph_def = _ops_to_trace, _fill_meta_graph_def


def _ops_to_trace(function: Any) -> Iterator[Tuple[Any, Any]]:
    """Each op of a function whose gradient is to be saved, with the name of that gradient."""
    if not hasattr(function, "graph"):  # The body of a Defun, whose calls are given a gradient as a whole.
        return
    replaced = set()
    for op in function.graph.get_operations():
        backward = next(filter(None, (finder(op) for finder in _finders)), None)
        passage = backward and _passage_for(op, backward)
        if passage and passage.output_positions:
            replaced.add(op)
            _saving.passages.setdefault(tf.compat.as_str(function.name), []).append(passage)
            yield passage.gradient_name.encode(), passage
    yield from ((name, op) for name, op in _stock_ops_to_trace(function) if op not in replaced)


def _passage_for(op: Any, backward: Backward) -> _Passage:
    outputs = [position for position, tensor in enumerate(op.outputs) if _is_real_or_complex(tensor.dtype)]
    inputs = [position for position, tensor in enumerate(op.inputs) if _can_have_gradient(tensor)]

    def gradient(_: None, *upstream: Any) -> List[Any]:
        given = dict(zip(outputs, upstream))
        grads = [given[position] if position in given else tf.zeros_like(y) for position, y in enumerate(op.outputs)]
        results = backward(grads)
        return [None] * len(outputs) + [results[position] for position in inputs]

    name = f"CustomGradient-{uuid.uuid4().hex}"
    gradient_registry.put(name, gradient)
    return _Passage(op, name, outputs, inputs)


@functools.wraps(_stock_fill)
def _fill_meta_graph_def(meta_graph_def: Any, *args: Any, **kwargs: Any) -> Any:
    passages: Dict[str, List[_Passage]] = {}
    _saving.passages = passages
    try:
        result = _stock_fill(meta_graph_def, *args, **kwargs)
    finally:
        del _saving.passages
        for passage in (passage for of_function in passages.values() for passage in of_function):
            gradient_registry.remove(passage.gradient_name)
    for definition in meta_graph_def.graph_def.library.function:
        for passage in passages.get(definition.signature.name, ()):
            _insert(passage, definition)
    return result


def _insert(passage: _Passage, definition: Any) -> None:
    """Add the IdentityN to a FunctionDef, and let all that used the op's outputs use its outputs."""
    op = passage.op
    node = next((node for node in definition.node_def if (node.name, node.op) == (op.name, op.type)), None)
    if node is None:
        raise UnsupportedError(f"cannot save the gradient of {op.name}: give that op a name that no argument has")
    node.attr.pop(gradient_registry.OVERRIDE, None)
    output_names = _output_names(op)
    passed = [output_names[position] for position in passage.output_positions]
    new_names = {name: f"{passage.name}:output:{index}" for index, name in enumerate(passed)}
    for consumer in definition.node_def:
        consumer.input[:] = [new_names.get(name, name) for name in consumer.input]
    for result, name in list(definition.ret.items()):
        definition.ret[result] = new_names.get(name, name)

    for position in passage.input_positions:
        source = node.input[position]
        if op.inputs[position].dtype == tf.resource:
            read = definition.node_def.add(name=f"{passage.name}/read{position}", op="ReadVariableOp", input=[source])
            read.attr["dtype"].type = _shape_and_dtype(op.inputs[position])[1].as_datatype_enum
            source = f"{read.name}:value:0"
        passed.append(source)
    identity = definition.node_def.add(name=passage.name, op="IdentityN", input=passed)
    identity.attr["T"].list.type.extend(spec.dtype.as_datatype_enum for spec in passage.inputs)
    identity.attr[gradient_registry.OVERRIDE].s = passage.gradient_name.encode()


def _output_names(op: Any) -> List[str]:
    """The names that the outputs of an op have inside a FunctionDef."""
    names: List[str] = []
    for output in op.op_def.output_arg:
        if output.type_list_attr:
            count = len(op.get_attr(output.type_list_attr))
        else:
            count = op.get_attr(output.number_attr) if output.number_attr else 1
        names += [f"{op.name}:{output.name}:{index}" for index in range(count)]
    return names


def _can_have_gradient(tensor: Any) -> bool:
    if tensor.dtype != tf.resource:
        return _is_real_or_complex(tensor.dtype)
    try:
        return _is_real_or_complex(_shape_and_dtype(tensor)[1])
    except ValueError:  # A resource that is no variable, such as a table.
        return False


def _is_real_or_complex(dtype: Any) -> bool:
    return dtype.is_floating or dtype.is_complex
