"""Choosing the ops that oneDNN computes faster, and writing the nodes that do so.

TensorFlow's own switch gives oneDNN every op that it knows, and some then change their results: a ReLU after a
product turns NaN into 0, and the gradient of max pooling aborts on an empty batch. These keep theirs but for rounding.
"""

from typing import List, Optional

from tf1compat._tf import tf, v1
from tf1compat.aliases import Message, Operation, Tensor

_CONVOLUTIONS = """Conv2D Conv2DBackpropFilter Conv2DBackpropInput Conv3D Conv3DBackpropFilterV2 Conv3DBackpropInputV2
    DepthwiseConv2dNative DepthwiseConv2dNativeBackpropFilter DepthwiseConv2dNativeBackpropInput"""
#: For each op type, the one that oneDNN's kernel is registered for.
_ONEDNN_TYPES = {
    **{name: f"_MklNative{name}" for name in (*_CONVOLUTIONS.split(), "MaxPool", "MaxPoolGrad")},
    **{name: f"_Mkl{name}" for name in ("MatMul", "BatchMatMul", "BatchMatMulV2")},
}
#: The sizes from which oneDNN gains more than its call costs: elements of a matrix or of one example's image, and
#: products in one example's convolution.
_MATRIX, _BATCHED_MATRIX, _IMAGE, _PRODUCTS = 2**16, 2**10, 2**11, 2**16
#: With fewer channels in the image, the gradient for it is slower in oneDNN.
_CHANNELS = 4
#: oneDNN stores a position in a larger window in another type.
_WINDOW = 64
_INT32, _BOOL = (v1.AttrValue(type=dtype.as_datatype_enum) for dtype in (tf.int32, tf.bool))


def gains_from_onednn(op: Operation) -> bool:
    if op.type not in _ONEDNN_TYPES or op.type == "MaxPool" or op.get_attr("T") != tf.float32:
        return False
    if "MatMul" in op.type:
        largest = max(_elements(tensor, -2) or 0 for tensor in (*op.inputs, *op.outputs))
        return largest >= (_MATRIX if op.type == "MatMul" else _BATCHED_MATRIX)
    attributes = op.node_def.attr
    if attributes["data_format"].s.startswith(b"NC") or attributes["padding"].s == b"EXPLICIT":
        return False
    if op.type == "MaxPoolGrad":
        batch, height, width, depth = op.get_attr("ksize")
        is_spatial = batch == depth == op.get_attr("strides")[0] == op.get_attr("strides")[3] == 1
        return is_spatial and height * width <= _WINDOW and (_elements(op.inputs[0], 1) or _IMAGE) >= _IMAGE
    return set(attributes["dilations"].list.i) <= {1} and _is_large_convolution(op)


def _is_large_convolution(op: Operation) -> bool:
    kernel = op.outputs[0] if "Filter" in op.type else op.inputs[1]
    result = op.inputs[2] if "Backprop" in op.type else op.outputs[0]
    if not kernel.shape.is_fully_defined() or ("Input" in op.type and kernel.shape.as_list()[-2] < _CHANNELS):
        return False
    positions = result.shape[1:-1].num_elements() if result.shape.ndims else None
    if positions is None:  # Without padding, a small image could give an empty result.
        return "Backprop" in op.type or op.get_attr("padding") == b"SAME"
    return positions * kernel.shape.num_elements() >= _PRODUCTS


def _elements(tensor: Tensor, first_axis: int) -> Optional[int]:
    return tensor.shape[first_axis:].num_elements() if tensor.shape.ndims else None


def on_onednn(node: Message) -> List[Message]:
    """Return nodes that compute `node` with oneDNN where that gives the same. The last of them has its name."""
    if "MatMul" in node.op:
        return [_onednn_node(node, node.op, node.name, node.input)]
    nodes: List[Message] = []

    def add(name: str, op_type: str, *inputs: str, **attributes: Message) -> str:
        name, attributes = f"{node.name}/{name}".rstrip("/"), attributes or {"T": node.attr["T"]}
        nodes.append(v1.NodeDef(name=name, op=op_type, input=inputs, device=node.device, attr=attributes))
        return name

    guarded = 2 if "Backprop" in node.op else 0
    if node.op == "MaxPoolGrad":
        # oneDNN differs on NaN and infinity, and aborts on an empty batch, whose mean is NaN.
        axes = add("axes", "Const", value=v1.AttrValue(tensor=tf.make_tensor_proto([0, 1, 2, 3])), dtype=_INT32)
        is_safe = add("is_safe", "IsFinite", add("mean", "Mean", node.input[guarded], axes))
    else:
        # oneDNN gives an empty result the wrong shape.
        is_safe = add("is_safe", "Cast", add("size", "Size", node.input[guarded]), SrcT=_INT32, DstT=_BOOL)
    switch = add("switch", "Switch", node.input[guarded], is_safe)
    usual, fast = ([*node.input[:guarded], f"{switch}:{side}", *node.input[guarded + 1 :]] for side in (0, 1))
    if node.op == "MaxPoolGrad":
        nodes.append(_onednn_node(node, "MaxPool", f"{node.name}/pooled", fast[:1]))
        fast.insert(3, f"{node.name}/pooled:1")
    nodes.append(_onednn_node(node, node.op, f"{node.name}/fast", fast))
    add("", "Merge", nodes[-1].name, add("usual", node.op, *usual, **node.attr), T=node.attr["T"], N=v1.AttrValue(i=2))
    return nodes


def _onednn_node(like: Message, op_type: str, name: str, inputs: List[str]) -> Message:
    node = v1.NodeDef(name=name, op=_ONEDNN_TYPES[op_type], input=inputs, device=like.device, attr=like.attr)
    node.attr["_kernel"].s = b"MklNameChangeOp"
    node.attr.pop("explicit_paddings", None)
    if "Pool" in op_type:
        node.attr["workspace_enabled"].b = True
    return node
