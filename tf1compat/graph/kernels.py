"""Running a graph's op by its eager kernel. A write of a variable runs the kernel that TF2 uses, on a scratch copy."""

import re
from typing import Any, Dict, List, Mapping, Sequence, Tuple

from tf1compat._tf import interpreting, tf
from tf1compat.aliases import Message, Tensor
from tf1compat.errors import UnsupportedError, first_line
from tf1compat.graph import effects
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Unknown, Value, VariableReference, VariableState, detached, known
from tf1compat.session import op_types

_RESOURCE_FORMS = {"AssignAdd": "AssignAddVariableOp", "AssignSub": "AssignSubVariableOp"}
# The resource forms of these call their type `dtype`, and lock by themselves.
_RENAMES_TYPE = re.compile(r"Assign(Add|Sub)|Scatter(?!Nd)\w+")


def attributes(node: OpNode) -> Dict[str, Any]:
    """Return the op's attributes as eager execution takes them, without those that only guide a session."""
    return {name: _plain(value) for name, value in node.attr.items() if not name.startswith("_")}


def _flat(attrs: Mapping[str, object]) -> List[object]:
    """Return the names and values in one list, as kernels take them."""
    return [part for item in attrs.items() for part in item]


def run(
    op_type: str, inputs: Sequence[Value], attrs: Mapping[str, object], replacements: Sequence[Value] = (None,)
) -> List[Tensor]:
    """Run an op and tell the tape. `replacements` has one entry for each output: None, or a value fed in its place."""
    tensors = [known(value) for value in inputs]
    results = interpreting.execute(op_type, tensors, _flat(attrs), len(replacements))
    outputs = [result if fed is None else fed for result, fed in zip(results, replacements)]
    interpreting.record_op(op_type, tensors, _flat(attrs), outputs)
    return outputs


def failure(node: OpNode, error: Exception) -> Unknown:
    """Return what stands for the results of an op that raised `error`."""
    is_ours = isinstance(error, UnsupportedError)
    return Unknown(str(error) if is_ours else f"{node} cannot run eagerly: {first_line(error)}")


def _plain(value: Message) -> object:
    field = value.WhichOneof("value")
    if field == "list":
        return [_item(descriptor.name, item) for descriptor, items in value.list.ListFields() for item in items]
    return _item(field, getattr(value, field))


def _item(field: str, item: Message) -> object:
    if field == "shape":
        return None if item.unknown_rank else [None if dim.size < 0 else dim.size for dim in item.dim]
    if field in ("tensor", "func", "placeholder"):
        raise UnsupportedError(f"it has an attribute of type {field}")
    return item


def write(node: OpNode, inputs: List[Value]) -> List[Value]:
    """Run any op that writes variables. If it fails, their values are no longer known."""
    states = {index: inputs[index].state for index in effects.written_inputs(node)}
    try:
        with interpreting.off_the_tape():
            results = _write(node, inputs, states)
    except Exception as error:
        for state in states.values():
            state.value = failure(node, error)
        raise
    return results or [VariableReference(inputs[0].state)][: len(node.outputs)]


def _write(node: OpNode, inputs: List[Value], states: Dict[int, VariableState]) -> List[Value]:
    if node.type in op_types.ASSIGNMENTS:
        states[0].value = detached(known(inputs[1]))
        return []
    copies = {index: tf.compat.v2.Variable(known(state.value), trainable=False) for index, state in states.items()}
    operands = [copies[index].handle if index in states else known(value) for index, value in enumerate(inputs)]
    op_type, attrs = _resource_form(node)
    results = interpreting.execute(op_type, operands, _flat(attrs), 1 if op_type == "ResourceCountUpTo" else 0)
    for index, state in states.items():
        state.value = copies[index].read_value()
    return results


def _resource_form(node: OpNode) -> Tuple[str, Dict[str, object]]:
    """Return the type and attributes of the op that does the same write to a resource variable."""
    attrs = attributes(node)
    if node.type.startswith("Resource") or node.type.endswith("VariableOp"):
        return node.type, attrs
    if _RENAMES_TYPE.fullmatch(node.type):
        attrs["dtype"] = attrs.pop("T")
        del attrs["use_locking"]
    return _RESOURCE_FORMS.get(node.type, f"Resource{node.type}"), attrs
