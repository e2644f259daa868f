"""Activations, convolutions, pooling and embeddings. A dense or convolutional layer is a few of these."""

from typing import TYPE_CHECKING, Any, Optional

import numpy as np

from tf1compat._tf import tf
from tf1compat.port.literals import decoded
from tf1compat.port.rules.arithmetic import unless
from tf1compat.port.rules.arrays import sizes
from tf1compat.port.rules.registry import Code, Decline, call_rule, op_rule
from tf1compat.port.tracing import Call

if TYPE_CHECKING:
    from tf1compat.port.lifting import Scope

_FUNCTIONS = {
    **{name: name.lower() for name in ("Relu", "Relu6", "Elu", "Selu", "Softplus", "Softsign", "Softmax")},
    **{"LogSoftmax": "log_softmax", "L2Loss": "l2_loss"},
}
_POOLS = {"MaxPool": "max_pool2d", "AvgPool": "avg_pool2d", "MaxPool3D": "max_pool3d", "AvgPool3D": "avg_pool3d"}
_CHANNELS_LAST = ("NWC", "NHWC", "NDHWC", None)


@op_rule(*_FUNCTIONS)
def function(s: "Scope", op: Any) -> str:
    return f"tf.nn.{_FUNCTIONS[op.type]}({s(op.inputs[0])})"


@op_rule("LeakyRelu")
def leaky_relu_op(s: "Scope", op: Any) -> str:
    return f"tf.nn.leaky_relu({s(op.inputs[0], alpha=np.float32(op.get_attr('alpha')))})"


@op_rule("BiasAdd", "BiasAddV1")
def bias_add(s: "Scope", op: Any) -> str:
    if op.type == "BiasAddV1" or _layout(op) is None:
        return f"{s.tensor(op.inputs[0])} + {s(op.inputs[1])}"
    return f"tf.nn.bias_add({s(*op.inputs, data_format=_layout(op))})"


@op_rule("Conv2D", "Conv3D", "DepthwiseConv2dNative")
def convolution(s: "Scope", op: Any) -> str:
    name = "depthwise_conv2d" if op.type.startswith("Depthwise") else op.type.lower()
    return f"tf.nn.{name}({s(*op.inputs, **_window(op))})"


@op_rule("Conv2DBackpropInput", "Conv3DBackpropInputV2")
def transposed_convolution(s: "Scope", op: Any) -> str:
    shape, kernel, x = op.inputs
    known, spelled = op.outputs[0].shape[1:], s(sizes(s, shape))
    if known.is_fully_defined() and shape.op.type != "Const":
        spelled = f"[tf.shape({s(x)})[0], {s(*known.as_list())}]"
    return f"tf.nn.{op.type[:6].lower()}_transpose({s(x, kernel)}, {spelled}, {s(**_window(op))})"


@op_rule(*_POOLS)
def pool(s: "Scope", op: Any) -> str:
    window = dict(ksize=_spatial(op, "ksize"), strides=_spatial(op, "strides"), padding=_padding(op))
    return f"tf.nn.{_POOLS[op.type]}({s(op.inputs[0], **window, data_format=_layout(op))})"


def _window(op: Any) -> dict:
    strides, dilations = op.get_attr("strides"), None
    if op.type.startswith("Conv2D"):
        strides = _spatial(op, "strides")
    if set(op.get_attr("dilations")) != {1}:
        dilations = op.get_attr("dilations") if op.type.startswith("Conv") else _spatial(op, "dilations")
    return dict(strides=strides, padding=_padding(op), data_format=_layout(op), dilations=dilations)


def _spatial(op: Any, attr: str) -> Any:
    """One number if it is the same along every axis of the image."""
    values = op.get_attr(attr)
    others, spatial = ([values[0], values[-1]], values[1:-1]) if _layout(op) is None else (values[:2], values[2:])
    if others != [1, 1]:
        return values
    return spatial[0] if len(set(spatial)) == 1 else spatial


def _padding(op: Any) -> Any:
    padding = decoded(op.get_attr("padding"))
    return np.reshape(op.get_attr("explicit_paddings"), [-1, 2]) if padding == "EXPLICIT" else padding


def _layout(op: Any) -> Optional[str]:
    layout = decoded(op.get_attr("data_format"))
    return None if layout in _CHANNELS_LAST else layout


@op_rule("LRN")
def local_response_normalization(s: "Scope", op: Any) -> str:
    options = {name: np.float32(op.get_attr(name)) for name in ("bias", "alpha", "beta")}
    return f"tf.nn.local_response_normalization({s(op.inputs[0], op.get_attr('depth_radius'), **options)})"


@op_rule("TopKV2")
def top_k(s: "Scope", op: Any) -> Code:
    text = f"tf.math.top_k({s(*op.inputs, sorted=unless(op.get_attr('sorted'), True))})"
    return Code(text, tuple(op.outputs), hint=("values", "indices"))


@op_rule("InTopK", "InTopKV2")
def in_top_k(s: "Scope", op: Any) -> str:
    k = op.get_attr("k") if op.type == "InTopK" else s.static(op.inputs[2])
    return f"tf.math.in_top_k({s(op.inputs[1], op.inputs[0], k)})"


@op_rule("DepthToSpace", "SpaceToDepth")
def rearrange(s: "Scope", op: Any) -> str:
    name = "depth_to_space" if op.type == "DepthToSpace" else "space_to_depth"
    return f"tf.nn.{name}({s(op.inputs[0], op.get_attr('block_size'), data_format=_layout(op))})"


@op_rule("ResizeNearestNeighbor", "ResizeBilinear")
def resize(s: "Scope", op: Any) -> str:
    # tf.image.resize samples at pixel centres, which the old functions did not.
    name = "resize_bilinear" if op.type == "ResizeBilinear" else "resize_nearest"
    if op.get_attr("half_pixel_centers"):
        return f"tf.image.resize({s(op.inputs[0], sizes(s, op.inputs[1]), method=name.partition('_')[2])})"
    return f"{name}({s(op.inputs[0], sizes(s, op.inputs[1]), align_corners=op.get_attr('align_corners') or None)})"


@call_rule("leaky_relu")
def leaky_relu(s: "Scope", call: Call, features: Any, alpha: Any) -> str:
    # Old versions built max(alpha * x, x), whose slope at 0 is that of the first operand.
    if any(op.type == "Maximum" for op in call.ops):
        raise Decline
    return f"tf.nn.leaky_relu({s(features, alpha=alpha)})"


@call_rule("softmax", "softmax_v2", "log_softmax", "log_softmax_v2")
def softmax(s: "Scope", call: Call, logits: Any, axis: Any, dim: Any = None) -> str:
    return f"tf.nn.{call.name.replace('_v2', '')}({s(logits, axis=unless(dim if axis is None else axis, -1))})"


@call_rule("conv1d")
def conv1d(s: "Scope", call: Call, value: Any, filters: Any, stride: Any, padding: Any, **_: Any) -> str:
    layout, x = call.arguments.get("data_format"), call.arguments.get("input") if value is None else value
    options = dict(data_format=None if layout in _CHANNELS_LAST else "NCW", dilations=call.arguments.get("dilations"))
    if options["dilations"] is not None and set(np.ravel(options["dilations"])) == {1}:
        options["dilations"] = None
    return f"tf.nn.conv1d({s(x, filters, stride=stride, padding=padding, **options)})"


@call_rule("atrous_conv2d")
def atrous_conv2d(s: "Scope", call: Call, value: Any, filters: Any, rate: Any, padding: Any) -> str:
    return f"tf.nn.atrous_conv2d({s(value, filters, rate=rate, padding=padding)})"


@call_rule("embedding_lookup")
def embedding_lookup(s: "Scope", call: Call, params: Any, ids: Any, max_norm: Any, **_: Any) -> str:
    tables = params if isinstance(params, (list, tuple)) else [params]
    if len(tables) != 1:
        raise Decline
    return f"tf.nn.embedding_lookup({s(tables[0], ids, max_norm=max_norm)})"


@call_rule("Flatten.call")
def flatten(s: "Scope", call: Call, self: Any, inputs: Any) -> str:
    shape = tf.TensorShape(inputs.shape)[1:]
    if self.data_format != "channels_last" or not shape.is_fully_defined():
        raise Decline
    return f"tf.reshape({s(inputs, [-1, shape.num_elements()])})"
