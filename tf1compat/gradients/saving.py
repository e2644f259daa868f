"""Keeping the gradient of any op in a SavedModel.

`tf.saved_model.save` can store a gradient only in the form that `tf.custom_gradient` builds: that of an IdentityN
through which an op's outputs and inputs pass. So the saved functions, and they alone, get such a node after each op
that has a gradient of its own. The result loads without tf1compat.
"""

import itertools
import threading
import uuid
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from tf1compat import patching
from tf1compat._tf import IS_TF1, gradient_registry, tf
from tf1compat._tf.internals import default_gradient, save, save_steps
from tf1compat.aliases import ConcreteFunction, Grad, Message, Operation, Tensor
from tf1compat.errors import UnsupportedError
from tf1compat.gradients.tensors import is_differentiable

#: From the gradients of all of an op's outputs to those of all its inputs.
Backward = Callable[[Sequence[Grad]], Sequence[Grad]]

#: Each returns the gradient to save for an op, or None if it has none for that op.
finders: List[Callable[[Operation], Optional[Backward]]] = []
_thread = threading.local()


class _IdentityNode(NamedTuple):
    """The IdentityN that a saved function gets after one op."""

    op: Operation
    gradient_name: str
    #: The positions of the op's outputs, and of its inputs, that can have a gradient.
    output_positions: List[int]
    input_positions: List[int]

    @property
    def name(self) -> str:
        return f"{self.op.name}/with_gradient"

    @property
    def inputs(self) -> List[tf.TensorSpec]:
        """The specs of what passes through it. TensorFlow traces the gradient function with these."""
        tensors = [self.op.outputs[position] for position in self.output_positions]
        tensors += [self.op.inputs[position] for position in self.input_positions]
        return [tf.TensorSpec(*default_gradient.shape_and_dtype(tensor)) for tensor in tensors]


def _ops_to_trace(function: ConcreteFunction) -> Iterator[Tuple[bytes, Operation]]:
    """Yield each op of a function whose gradient is to be saved, with the name of that gradient."""
    if not hasattr(function, "graph"):  # The body of a Defun, whose calls are given a gradient as a whole.
        return
    replaced = set()
    for op in function.graph.get_operations():
        backward = next(filter(None, (finder(op) for finder in finders)), None)
        identity = backward and _node_for(op, backward)
        if identity and identity.output_positions:
            replaced.add(op)
            _thread.identities.setdefault(tf.compat.as_str(function.name), []).append(identity)
            yield identity.gradient_name.encode(), identity
    yield from ((name, op) for name, op in save_steps._iterate_op_types(function) if op not in replaced)


def _node_for(op: Operation, backward: Backward) -> _IdentityNode:
    outputs = [position for position, tensor in enumerate(op.outputs) if is_differentiable(tensor)]
    inputs = [position for position, tensor in enumerate(op.inputs) if _can_have_gradient(tensor)]

    def gradient(_: None, *upstream: Grad) -> List[Grad]:
        given = dict(zip(outputs, upstream))
        grads = [given[index] if index in given else tf.zeros_like(output) for index, output in enumerate(op.outputs)]
        results = backward(grads)
        return [None] * len(outputs) + [results[position] for position in inputs]

    name = f"CustomGradient-{uuid.uuid4().hex}"
    gradient_registry.put(name, gradient)
    return _IdentityNode(op, name, outputs, inputs)


def _fill_meta_graph_def(meta_graph_def: Message, *args: Any, **kwargs: Any) -> object:
    """Let TensorFlow trace the gradients and write the functions, and then put the nodes into these."""
    identities: Dict[str, List[_IdentityNode]] = {}
    _thread.identities = identities
    try:
        result = save_steps._fill_meta_graph_def(meta_graph_def, *args, **kwargs)
    finally:
        del _thread.identities
        for identity in itertools.chain(*identities.values()):
            gradient_registry.remove(identity.gradient_name)
    for definition in meta_graph_def.graph_def.library.function:
        for identity in identities.get(definition.signature.name, ()):
            _insert(identity, definition)
    return result


def _insert(identity: _IdentityNode, definition: Message) -> None:
    """Add the IdentityN to a FunctionDef, and let all that used the op's outputs use its outputs."""
    op = identity.op
    node = next((node for node in definition.node_def if (node.name, node.op) == (op.name, op.type)), None)
    if node is None:
        raise UnsupportedError(f"cannot save the gradient of {op.name}: give that op a name that no argument has")
    node.attr.pop(gradient_registry.OVERRIDE, None)
    output_names = _output_names(op)
    passed = [output_names[position] for position in identity.output_positions]
    new_names = {name: f"{identity.name}:output:{index}" for index, name in enumerate(passed)}
    for consumer in definition.node_def:
        consumer.input[:] = [new_names.get(name, name) for name in consumer.input]
    for result, name in list(definition.ret.items()):
        definition.ret[result] = new_names.get(name, name)

    for position in identity.input_positions:
        source = node.input[position]
        if op.inputs[position].dtype == tf.resource:
            read = definition.node_def.add(name=f"{identity.name}/read{position}", op="ReadVariableOp", input=[source])
            read.attr["dtype"].type = default_gradient.shape_and_dtype(op.inputs[position])[1].as_datatype_enum
            source = f"{read.name}:value:0"
        passed.append(source)
    added = definition.node_def.add(name=identity.name, op="IdentityN", input=passed)
    added.attr["T"].list.type.extend(spec.dtype.as_datatype_enum for spec in identity.inputs)
    added.attr[gradient_registry.OVERRIDE].s = identity.gradient_name.encode()


def _output_names(op: Operation) -> List[str]:
    """Return the names that the outputs of an op have inside a FunctionDef."""
    names: List[str] = []
    for output in op.op_def.output_arg:
        if output.type_list_attr:
            count = len(op.get_attr(output.type_list_attr))
        else:
            count = op.get_attr(output.number_attr) if output.number_attr else 1
        names += [f"{op.name}:{output.name}:{index}" for index in range(count)]
    return names


def _can_have_gradient(tensor: Tensor) -> bool:
    if tensor.dtype != tf.resource:
        return is_differentiable(tensor)
    try:
        return is_differentiable(tf.TensorSpec(*default_gradient.shape_and_dtype(tensor)))
    except ValueError:  # A resource that is no variable, such as a table.
        return False


if not IS_TF1:
    _WHEN = "a saved function has a Defun, or an op whose gradient we have overridden"
    patching.patch(save, "_iterate_op_types", _ops_to_trace, when=_WHEN, why="Its gradient is traced too.")
    patching.patch(save, "_fill_meta_graph_def", _fill_meta_graph_def, when=_WHEN, why="Its gradient is stored too.")
