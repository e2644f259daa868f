"""Reference variables and resource variables. Each write runs the kernel that TF2 uses for it, on a scratch copy."""

import re
from typing import Dict, List, Tuple

from tf1compat._tf import interpreting, tf
from tf1compat.graph import effects, kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Value, VariableReference, VariableState, detached, known
from tf1compat.session import op_types

_RESOURCE_FORMS = {"AssignAdd": "AssignAddVariableOp", "AssignSub": "AssignSubVariableOp"}
# The resource forms of these call their type `dtype`, and lock by themselves.
_RENAMES_TYPE = re.compile(r"Assign(Add|Sub)|Scatter(?!Nd)\w+")


def gather(node: OpNode, inputs: List[Value]) -> List[Value]:
    batch_dims = kernels.attributes(node).get("batch_dims", 0)
    return [tf.gather(known(inputs[0]), known(inputs[1]), axis=batch_dims, batch_dims=batch_dims)]


def write(node: OpNode, inputs: List[Value]) -> List[Value]:
    """Run any op that writes variables. If it fails, their values are no longer known."""
    states = {index: inputs[index].state for index in effects.written_inputs(node)}
    try:
        with interpreting.off_the_tape():
            results = _write(node, inputs, states)
    except Exception as error:
        for state in states.values():
            state.value = kernels.failure(node, error)
        raise
    return results or [VariableReference(inputs[0].state)][: len(node.outputs)]


def _write(node: OpNode, inputs: List[Value], states: Dict[int, VariableState]) -> List[Value]:
    if node.type in op_types.ASSIGNMENTS:
        states[0].value = detached(known(inputs[1]))
        return []
    copies = {index: tf.compat.v2.Variable(known(state.value), trainable=False) for index, state in states.items()}
    operands = [copies[index].handle if index in states else known(value) for index, value in enumerate(inputs)]
    op_type, attrs = _resource_form(node)
    results = interpreting.execute(op_type, operands, kernels.flat(attrs), 1 if op_type == "ResourceCountUpTo" else 0)
    for index, state in states.items():
        state.value = copies[index].read_value()
    return results


def _resource_form(node: OpNode) -> Tuple[str, Dict[str, object]]:
    """Return the type and attributes of the op that does the same write to a resource variable."""
    attrs = kernels.attributes(node)
    if node.type.startswith("Resource") or node.type.endswith("VariableOp"):
        return node.type, attrs
    if _RENAMES_TYPE.fullmatch(node.type):
        attrs["dtype"] = attrs.pop("T")
        del attrs["use_locking"]
    return _RESOURCE_FORMS.get(node.type, f"Resource{node.type}"), attrs
