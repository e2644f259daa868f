"""The transforms that compute with a frozen graph's constants."""

import collections
from typing import Iterator, Optional, Set, Tuple

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message
from tf1compat.legacy.api.graph_transforms.editing import Edit, node_of
from tf1compat.session.walks import reachable


def fold_constants(edit: Edit) -> None:
    fixed: Set[str] = set()
    for name in reachable(edit.outputs, lambda name: map(node_of, edit.nodes[name].input)):
        node, outputs = edit.nodes[name], edit.imported_op(name).outputs
        has_one_value = len(outputs) == 1 and outputs[0].dtype.is_numpy_compatible
        if has_one_value and name not in edit.inputs and edit.is_pure(node) and fixed.issuperset(node.input):
            fixed.add(name)
    used = {node_of(name) for node in edit.graph.node if node.name not in fixed for name in node.input}
    names = [name for name in fixed & {*used, *edit.outputs} if edit.nodes[name].op != "Const"]
    with v1.Session(graph=edit.imported) as session:
        for name, value in zip(names, session.run([f"{name}:0" for name in names])):
            edit.set_constant(name, value, edit.imported_op(name).outputs[0].dtype)
    edit.prune()


def fold_batch_norms(edit: Edit) -> None:
    """Move a product with a constant for each channel into the weights of the layer before it."""
    for node, layer in _after_layers(edit, ("Mul",)):
        factors = edit.constant(node.input[1])
        if factors is not None and factors.ndim == 1 and _scale_weights(edit, layer, factors):
            name = node.name
            node.CopyFrom(layer)
            node.name = name
    edit.prune()


def fold_old_batch_norms(edit: Edit) -> None:
    """Do the same with a fused batch norm, of which the addition of a bias is left."""
    for node, layer in _after_layers(edit, ("FusedBatchNorm",)):
        parts = [part for part in map(edit.constant, node.input[1:5]) if part is not None]
        if len(parts) == 4 and not node.attr["is_training"].b:
            gamma, beta, mean, variance = parts
            scale = gamma / np.sqrt(variance + np.float32(node.attr["epsilon"].f))
            if _scale_weights(edit, layer, scale):
                inputs = [layer.name, edit.set_constant(f"{layer.name}_bn_offset", beta - mean * scale)]
                attributes = {key: node.attr[key] for key in ("T", "data_format") if key in node.attr}
                node.CopyFrom(v1.NodeDef(name=node.name, op="BiasAdd", input=inputs, attr=attributes))
    edit.prune()


def round_weights(edit: Edit) -> None:
    """Give each large constant only a few distinct values, so that the file compresses well."""
    steps = int((edit.parameters["num_steps"] or ["256"])[0])
    for name, value in _float_constants(edit, 16):
        low, high = value.min(), value.max()
        if low < high:
            width = (high - low) / np.float32(steps)
            edit.set_constant(name, (low + width * (np.floor((value - low) / width) + 0.5)).astype(np.float32))


def quantize_weights(edit: Edit) -> None:
    """Store each large constant in eight bits, with an op that restores it."""
    for name, value in _float_constants(edit, int((edit.parameters["minimum_size"] or ["1024"])[0])):
        low, high = min(value.min(), np.float32(0)), max(value.max(), np.float32(0))
        high = high if high > low else low + np.float32(1)
        scale = 255 / (np.float64(high) - low)
        levels = np.clip(np.floor(value * scale + 0.5) + np.floor(-low * scale + 0.5), 0, 255).astype(np.uint8)
        inputs = [edit.set_constant(f"{name}_quantized_const", levels, tf.quint8)]
        inputs += (
            edit.set_constant(f"{name}_quantized_{end}", np.array(it), tf.float32)
            for end, it in (("min", low), ("max", high))
        )
        attributes = {"T": v1.AttrValue(type=tf.quint8.as_datatype_enum), "mode": v1.AttrValue(s=b"MIN_FIRST")}
        edit.nodes[name].CopyFrom(v1.NodeDef(name=name, op="Dequantize", input=inputs, attr=attributes))


def _float_constants(edit: Edit, least_size: int) -> Iterator[Tuple[str, np.ndarray]]:
    for name in list(edit.nodes):
        value = edit.constant(name)
        if value is not None and value.dtype == np.float32 and value.size >= least_size:
            yield name, value


def _after_layers(edit: Edit, types: Tuple[str, ...]) -> Iterator[Tuple[Message, Message]]:
    """Yield each node of these types whose first input is a layer that nothing else uses, with that layer."""
    uses = collections.Counter([*edit.outputs, *(node_of(name) for node in edit.graph.node for name in node.input)])
    for node in [node for node in edit.graph.node if node.op in types]:
        layer = edit.nodes[node_of(node.input[0])]
        if layer.op in ("Conv2D", "DepthwiseConv2dNative", "MatMul") and uses[layer.name] == 1:
            yield node, layer


def _scale_weights(edit: Edit, layer: Message, factors: np.ndarray) -> bool:
    weights: Optional[np.ndarray] = edit.constant(layer.input[1])
    if weights is None or ("transpose_b" in layer.attr and layer.attr["transpose_b"].b):
        return False
    factors = factors.reshape(weights.shape[2:]) if layer.op == "DepthwiseConv2dNative" else factors
    layer.input[1] = edit.set_constant(f"{layer.name}_scaled_weights", weights * factors)
    return True
