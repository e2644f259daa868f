"""Running a graph's op by its eager kernel."""

from typing import Any, Dict, List, Mapping, Sequence

from tf1compat._tf import interpreting
from tf1compat.errors import UnsupportedError
from tf1compat.graph.nodes import OpNode
from tf1compat.graph.values import known


def attributes(node: OpNode) -> Dict[str, Any]:
    """The op's attributes as eager execution takes them. Those that start with "_" only guide a session."""
    return {name: _plain(value) for name, value in node.attr.items() if not name.startswith("_")}


def flat(attrs: Mapping[str, Any]) -> List[Any]:
    return [part for item in attrs.items() for part in item]


def run(
    op_type: str, inputs: Sequence[Any], attrs: Mapping[str, Any], replacements: Sequence[Any] = (None,)
) -> List[Any]:
    """Run an op and tell the tape. `replacements` has one entry for each output: None, or a value fed in its place."""
    tensors = [known(value) for value in inputs]
    results = interpreting.execute(op_type, tensors, flat(attrs), len(replacements))
    outputs = [result if fed is None else fed for result, fed in zip(results, replacements)]
    interpreting.record_op(op_type, tensors, flat(attrs), outputs)
    return outputs


def _plain(value: Any) -> Any:
    field = value.WhichOneof("value")
    if field == "list":
        return [_item(kind.name, item) for kind, items in value.list.ListFields() for item in items]
    return _item(field, getattr(value, field))


def _item(field: str, item: Any) -> Any:
    if field == "shape":
        return None if item.unknown_rank else [None if dim.size < 0 else dim.size for dim in item.dim]
    if field in ("tensor", "func", "placeholder"):
        raise UnsupportedError(f"it has an attribute of kind {field}")
    return item
