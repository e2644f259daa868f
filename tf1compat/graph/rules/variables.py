"""Variables of both kinds. Each write runs the kernel that TF2 uses for it, on a scratch copy."""

import re
from typing import Any, Dict, List, Tuple

from tf1compat._tf import interpreting, tf
from tf1compat.graph import effects, kernels
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.rules.registry import rule
from tf1compat.graph.values import Unknown, VariableReference, VariableState, detached, known
from tf1compat.session import op_types

_RESOURCE_FORMS = {"AssignAdd": "AssignAddVariableOp", "AssignSub": "AssignSubVariableOp"}
# The resource forms of these call their type `dtype`, and lock by themselves.
_RENAMES_TYPE = re.compile(r"Assign(Add|Sub)|Scatter(?!Nd)\w+")


@rule(*op_types.VARIABLES)
def variable(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [VariableReference(interpreter.variables.setdefault(node.name, VariableState()))]


@rule("TemporaryVariable")
def temporary(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [VariableReference(VariableState())]


@rule("ReadVariableOp", "DestroyTemporaryVariable")
def read(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [known(inputs[0])]


@rule(*op_types.INITIALIZED_TESTS)
def is_initialized(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.constant(inputs[0].cell.value is not None)]


@rule("VariableShape")
def shape(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.shape(known(inputs[0]), out_type=node.op.outputs[0].dtype)]


@rule("ResourceGather")
def gather(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    batch_dims = kernels.attributes(node).get("batch_dims", 0)
    return [tf.gather(known(inputs[0]), known(inputs[1]), axis=batch_dims, batch_dims=batch_dims)]


@rule("ResourceGatherNd")
def gather_nd(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    return [tf.gather_nd(known(inputs[0]), known(inputs[1]))]


def write(interpreter: Any, node: OpNode, inputs: List[Any]) -> List[Any]:
    """The rule for every op that writes a variable. If it fails, the variables' values are no longer known."""
    cells = {index: inputs[index].cell for index in effects.written_inputs(node)}
    try:
        with interpreting.off_the_tape():
            results = _write(node, inputs, cells)
    except Exception as error:
        for cell in cells.values():
            cell.value = Unknown(interpreter.explain(node, error))
        raise
    return results or [VariableReference(inputs[0].cell)][: len(node.outputs)]


def _write(node: OpNode, inputs: List[Any], cells: Dict[int, VariableState]) -> List[Any]:
    if node.type in op_types.ASSIGNMENTS:
        cells[0].value = detached(known(inputs[1]))
        return []
    copies = {index: tf.compat.v2.Variable(known(cell.value), trainable=False) for index, cell in cells.items()}
    operands = [copies[index].handle if index in cells else known(value) for index, value in enumerate(inputs)]
    op_type, attrs = _resource_form(node)
    results = interpreting.execute(op_type, operands, kernels.flat(attrs), int(op_type == "ResourceCountUpTo"))
    for index, cell in cells.items():
        cell.value = copies[index].read_value()
    return results


def _resource_form(node: OpNode) -> Tuple[str, Dict[str, Any]]:
    attrs = kernels.attributes(node)
    if node.type.startswith("Resource") or node.type.endswith("VariableOp"):
        return node.type, attrs
    if _RENAMES_TYPE.fullmatch(node.type):
        attrs["dtype"] = attrs.pop("T")
        del attrs["use_locking"]
    return _RESOURCE_FORMS.get(node.type, f"Resource{node.type}"), attrs
