"""Folding each batch norm into the weights of the layer before it, as a quantized model will have them."""

from typing import List, NamedTuple, Optional, Tuple

from tf1compat._tf.v2.graph_editing import set_control_inputs
from tf1compat.aliases import Graph, Operation, Tensor
from tf1compat.legacy.api.contrib.quantize.edits import ADDITIONS, LAYERS, quantization_step, reroute, scope_of, user_of
from tf1compat.legacy.namespace import tf1


class _BatchNorm(NamedTuple):
    inputs: Tensor
    output: Tensor
    gamma: Optional[Tensor]
    beta: Tensor
    #: The statistics that it normalizes by. For a fused op that trains, they are its outputs.
    mean: Tensor
    variance: Tensor
    epsilon: Tensor
    is_fused: bool


def FoldBatchNorms(graph: Graph, is_training: bool, freeze_batch_norm_delay: Optional[int] = None) -> None:
    with graph.as_default():
        for norm in filter(None, map(_batch_norm_ending_in, graph.get_operations())):
            path = _path_from_layer(norm.inputs)
            if path:
                with graph.name_scope(f"{scope_of(path[0])}/".lstrip("/")):
                    _fold(norm, path, is_training, freeze_batch_norm_delay)


def _batch_norm_ending_in(op: Operation) -> Optional[_BatchNorm]:
    if op.type.startswith("FusedBatchNorm") and "Grad" not in op.type:
        inputs, gamma, beta, *moving = op.inputs
        mean, variance = op.outputs[1:3] if op.get_attr("is_training") else moving
        # The rows of a matrix are reshaped into images for the fused op, and back.
        back = user_of(op, "Reshape") if inputs.op.type == "Reshape" else None
        inputs, output = (inputs.op.inputs[0], back.outputs[0]) if back else (inputs, op.outputs[0])
        return _BatchNorm(inputs, output, gamma, beta, mean, variance, op.get_attr("epsilon"), is_fused=True)
    if (
        op.type not in ADDITIONS
        or [tensor.op.type for tensor in op.inputs] != ["Mul", "Sub"]
        or "batchnorm" not in op.name
    ):
        return None
    (inputs, scale), (beta, shift) = (tensor.op.inputs for tensor in op.inputs)
    root, gamma = scale.op.inputs if scale.op.type == "Mul" else (scale, None)
    if root.op.type != "Rsqrt" or shift.op.type != "Mul":
        return None
    variance, epsilon = root.op.inputs[0].op.inputs
    return _BatchNorm(inputs, op.outputs[0], gamma, beta, shift.op.inputs[0], variance, epsilon, is_fused=False)


def _path_from_layer(tensor: Tensor) -> List[Operation]:
    """Return the layer that makes a tensor, followed by the op that ends a dilated convolution, if any."""
    op = tensor.op.inputs[0].op if tensor.op.type == "Identity" else tensor.op
    path = [op.inputs[0].op, op] if op.type == "BatchToSpaceND" else [op]
    return path if path[0].type in LAYERS else []


def _fold(norm: _BatchNorm, path: List[Operation], is_training: bool, freeze_delay: Optional[int]) -> None:
    layer, users = path[0], list(norm.output.consumers())
    averages = [_moving_average_of(statistic) for statistic in (norm.mean, norm.variance)]
    mean, variance, gamma = norm.mean, norm.variance, 1.0 if norm.gamma is None else norm.gamma
    if norm.is_fused and mean.op.type.startswith("FusedBatchNorm"):  # Those outputs have no gradient.
        is_first = mean.op.get_attr("data_format") == b"NCHW" and norm.inputs.shape.ndims == 4
        mean, variance = tf1.nn.moments(
            norm.inputs, [0, 2, 3] if is_first else list(range(norm.inputs.shape.ndims - 1))
        )
    with tf1.name_scope("BatchNorm_Fold"):
        batch_scale = tf1.rsqrt(variance + norm.epsilon)
        scale, bias = gamma * batch_scale, tf1.subtract(norm.beta, mean * gamma * batch_scale, name="bias")
    weights, correction = layer.inputs[1], None
    if is_training and averages[0] and averages[1]:
        # The weights are scaled by the moving variance, which is steadier, and the result is corrected for that.
        (moving_mean, _), (moving_variance, _) = averages[0], averages[1]
        moving_scale = tf1.rsqrt(moving_variance + norm.epsilon)
        weights = tf1.multiply(_per_filter(moving_scale / batch_scale, layer), weights, name="correction_mult")
        is_frozen = tf1.constant(False) if freeze_delay is None else quantization_step() >= freeze_delay
        frozen = tf1.cast(is_frozen, scale.dtype)
        offset = frozen * gamma * (mean * batch_scale - moving_mean * moving_scale)
        correction = frozen + (1 - frozen) * batch_scale / moving_scale, offset
        for _, update in (averages[0], averages[1]):
            # The averages are read before this step moves them, as they nearly always were in TensorFlow 1.
            set_control_inputs(update, [*update.control_inputs, offset.op])
            if freeze_delay is not None:
                reroute(update.inputs[1], update.inputs[1] * (1 - frozen), [update])
    folded = _with_inputs(layer, [layer.inputs[0], tf1.multiply(weights, _per_filter(scale, layer), name="mul_fold")])
    for op in path[1:]:
        folded = _with_inputs(op, [folded, *list(op.inputs)[1:]])
    if correction:
        folded = tf1.add(tf1.multiply(correction[0], folded, name="post_conv_mul"), correction[1], "correction_add")
    reroute(norm.output, tf1.add(folded, bias, name="add_fold"), users)


def _moving_average_of(statistic: Tensor) -> Optional[Tuple[Tensor, Operation]]:
    """Return the moving average of a batch's statistic, and the product by which it decays."""
    for user in statistic.consumers():
        product = user_of(user, "Mul") if user.type == "Sub" and user.inputs[1] is statistic else None
        if user_of(product, "AssignSub", "AssignSubVariableOp"):
            return user.inputs[0], product
        further = _moving_average_of(user.outputs[0]) if user.type in ("Identity", "Mul", "Cast") else None
        if further:
            return further
    return None


def _per_filter(values: Tensor, layer: Operation) -> Tensor:
    is_depthwise = layer.type == "DepthwiseConv2dNative"
    return tf1.reshape(values, layer.inputs[1].shape.as_list()[2:]) if is_depthwise else values


def _with_inputs(op: Operation, inputs: List[Tensor]) -> Tensor:
    attributes = {name: value for name, value in op.node_def.attr.items() if not name.startswith("_")}
    name = f"{op.name.rpartition('/')[2]}_Fold"
    return op.graph.create_op(op.type, inputs, [op.outputs[0].dtype], name=name, attrs=attributes).outputs[0]
