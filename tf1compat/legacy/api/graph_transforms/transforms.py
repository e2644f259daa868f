"""`TransformGraph`, and its transforms that remove, rename or sort nodes."""

import collections
import re
from typing import Callable, Dict, List, Sequence

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.api.graph_transforms import constants
from tf1compat.legacy.api.graph_transforms.editing import Edit, node_of
from tf1compat.session.walks import reachable


def TransformGraph(
    input_graph_def: Message, inputs: Sequence[str], outputs: Sequence[str], transforms: Sequence[str]
) -> Message:
    graph = v1.GraphDef()
    graph.CopyFrom(input_graph_def)
    for name, text in re.findall(r"(\w+)\s*(\((?:[^()\"]|\"[^\"]*\")*\))?", " ".join(transforms)):
        if name not in _TRANSFORMS:
            raise UnsupportedError(
                f"TransformGraph has no transform {name!r} here. It has {', '.join(_TRANSFORMS)}. "
                "For 8-bit arithmetic, use tf.lite.TFLiteConverter."
            )
        parameters = collections.defaultdict(list)
        for key, quoted, plain in re.findall(r"(\w+)\s*=\s*(?:\"([^\"]*)\"|([^,)\s]+))", text):
            parameters[key].append(quoted or plain)
        _TRANSFORMS[name](Edit(graph, list(map(node_of, inputs)), list(map(node_of, outputs)), parameters))
    return graph


def _strip_unused_nodes(edit: Edit) -> None:
    """Make the inputs placeholders, and keep only what the outputs need."""
    for name in edit.inputs:
        node, is_named = edit.nodes[name], name in edit.parameters["name"]
        dtype, shape = (
            edit.parameters[f"{key}_for_name"][edit.parameters["name"].index(name) :]
            if is_named
            else edit.parameters[key]
            for key in ("type", "shape")
        )
        if node.op != "Placeholder":
            node.CopyFrom(v1.NodeDef(name=name, op="Placeholder"))
            node.attr["dtype"].type = tf.as_dtype(dtype[0] if dtype else "float32").as_datatype_enum
            sizes = [None if int(size) < 0 else int(size) for size in shape[0].split(",")] if shape else None
            node.attr["shape"].shape.CopyFrom(tf.TensorShape(sizes).as_proto())
    edit.prune()


def _remove_nodes(edit: Edit) -> None:
    """Take out the nodes of some types that have one input, such as Identity."""
    controls = {node_of(name) for node in edit.graph.node for name in node.input if name.startswith("^")}
    kept = {*edit.inputs, *edit.outputs, *controls}
    removed = [node for node in edit.graph.node if node.op in edit.parameters["op"] and len(node.input) == 1]
    edit.bypass({node.name: node.input[0] for node in removed if node.name not in kept})


def _merge_duplicate_nodes(edit: Edit) -> None:
    while True:
        first: Dict[bytes, str] = {}
        duplicates = {}
        for node in edit.graph.node:
            if len(edit.imported_op(node.name).outputs) == 1 and edit.is_pure(node) and node.name not in edit.inputs:
                nameless = v1.NodeDef(op=node.op, input=node.input, device=node.device, attr=node.attr)
                original = first.setdefault(nameless.SerializeToString(deterministic=True), node.name)
                if original != node.name and node.name not in edit.outputs:
                    duplicates[node.name] = original
        if not duplicates:
            return
        edit.bypass(duplicates)


def _sort_by_execution_order(edit: Edit) -> None:
    order = reachable(edit.nodes, lambda name: map(node_of, edit.nodes[name].input))
    edit.keep(order)


def _obfuscate_names(edit: Edit) -> None:
    hidden = [name for name in edit.nodes if name not in (*edit.inputs, *edit.outputs)]
    names = {name: f"{index:x}" for index, name in enumerate(hidden)}
    for node in edit.graph.node:
        node.name = names.get(node.name, node.name)
        node.input[:] = [
            re.sub(r"[^^:][^:]*", lambda found: names.get(found[0], found[0]), name, count=1) for name in node.input
        ]
        node.attr.pop("_class", None)


def _add_default_attributes(edit: Edit) -> None:
    for node in edit.graph.node:
        for attribute in edit.imported_op(node.name).op_def.attr:
            if attribute.HasField("default_value") and attribute.name not in node.attr:
                node.attr[attribute.name].CopyFrom(attribute.default_value)


def _for_each_node(change: Callable[[Message, Dict[str, List[str]]], object]) -> Callable[[Edit], None]:
    def transform(edit: Edit) -> None:
        for node in edit.graph.node:
            change(node, edit.parameters)

    return transform


@_for_each_node
def _remove_attribute(node: Message, parameters: Dict[str, List[str]]) -> None:
    if parameters["op_name"] in ([], ["*"], [node.op]):
        node.attr.pop(parameters["attribute_name"][0], None)


@_for_each_node
def _rename_op(node: Message, parameters: Dict[str, List[str]]) -> None:
    if node.op in parameters["old_op_name"]:
        node.op = parameters["new_op_name"][0]


@_for_each_node
def _remove_control_dependencies(node: Message, _: object) -> None:
    node.input[:] = [name for name in node.input if not name.startswith("^")]


_TRANSFORMS: Dict[str, Callable[[Edit], None]] = {
    "add_default_attributes": _add_default_attributes,
    "fold_batch_norms": constants.fold_batch_norms,
    "fold_constants": constants.fold_constants,
    "fold_old_batch_norms": constants.fold_old_batch_norms,
    "merge_duplicate_nodes": _merge_duplicate_nodes,
    "obfuscate_names": _obfuscate_names,
    "quantize_weights": constants.quantize_weights,
    "remove_attribute": _remove_attribute,
    "remove_control_dependencies": _remove_control_dependencies,
    "remove_device": _for_each_node(lambda node, _: node.ClearField("device")),
    "remove_nodes": _remove_nodes,
    "rename_op": _rename_op,
    "round_weights": constants.round_weights,
    "sort_by_execution_order": _sort_by_execution_order,
    "strip_unused_nodes": _strip_unused_nodes,
}
