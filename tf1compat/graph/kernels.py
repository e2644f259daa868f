"""Running a graph's op by its eager kernel."""

from typing import Any, Dict, List, Mapping, Sequence

from tf1compat._tf import interpreting
from tf1compat.aliases import Message, Tensor
from tf1compat.errors import UnsupportedError, first_line
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import Unknown, Value, known


def attributes(node: OpNode) -> Dict[str, Any]:
    """Return the op's attributes as eager execution takes them, without those that only guide a session."""
    return {name: _plain(value) for name, value in node.attr.items() if not name.startswith("_")}


def flat(attrs: Mapping[str, object]) -> List[object]:
    """Return the names and values in one list, as kernels take them."""
    return [part for item in attrs.items() for part in item]


def run(
    op_type: str, inputs: Sequence[Value], attrs: Mapping[str, object], replacements: Sequence[Value] = (None,)
) -> List[Tensor]:
    """Run an op and tell the tape. `replacements` has one entry for each output: None, or a value fed in its place."""
    tensors = [known(value) for value in inputs]
    results = interpreting.execute(op_type, tensors, flat(attrs), len(replacements))
    outputs = [result if fed is None else fed for result, fed in zip(results, replacements)]
    interpreting.record_op(op_type, tensors, flat(attrs), outputs)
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
