"""Gradients of activations, softmax, the cross-entropy ops, convolution, pooling and batch normalization."""

from functools import partial
from typing import Optional, Sequence, Tuple

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat._tf.internals import gen_nn_ops
from tf1compat.aliases import Function, Grad, Operation, Tensor
from tf1compat.legacy.seeds.op_counts import count_unbuilt, extra_ops, unknown_op_count

_SELU_SCALE_TIMES_ALPHA = 1.7580993408473768


def _piecewise_linear(slope: Function, op: Operation, upstream: Tensor, attrs: Sequence[str] = ()) -> Sequence[Grad]:
    """Fill the shape of the features with zeros. Today this is a zeros_like."""
    features = op.inputs[1]
    return slope(upstream, features, *map(op.get_attr, attrs)), v1.zeros(v1.shape(features), features.dtype)


swapping.replaces_gradient("ReluGrad")(partial(_piecewise_linear, gen_nn_ops.relu_grad))
swapping.replaces_gradient("Relu6Grad")(partial(_piecewise_linear, gen_nn_ops.relu6_grad))
swapping.replaces_gradient("LeakyReluGrad")(partial(_piecewise_linear, gen_nn_ops.leaky_relu_grad, attrs=["alpha"]))


def _output(op: Operation, activation: Function) -> Tensor:
    """Return the op's output. A tape keeps only what today's gradient reads, so there it is computed again."""
    return op.outputs[0] if op.outputs else activation(op.inputs[0])


@swapping.replaces_gradient("Elu")
def elu(op: Operation, upstream: Tensor) -> Tensor:
    """Build one EluGrad op on the output. Today the slope is computed from the input."""
    return gen_nn_ops.elu_grad(upstream, _output(op, gen_nn_ops.elu))


@swapping.replaces_gradient("EluGrad", before=changes.ELU_SECOND_GRADIENT)
def elu_second(op: Operation, upstream: Tensor) -> Tuple[Tensor, Tensor]:
    """Build the wrong second gradient that gradient penalties through elu were trained with."""
    if changes.ELU_SECOND_GRADIENT_BY_INPUT.happened:
        return _with_curvature(op, upstream, upstream * op.inputs[0])
    return _with_curvature(op, upstream, gen_nn_ops.elu_grad(upstream, op.outputs[0] + 1))


def _with_curvature(op: Operation, upstream: Tensor, curvature: Tensor) -> Tuple[Tensor, Tensor]:
    activation = op.inputs[1]
    zeros = v1.zeros(v1.shape(activation), activation.dtype)
    return gen_nn_ops.elu_grad(upstream, op.outputs[0]), v1.where(activation < 0, curvature, zeros)


@swapping.replaces_gradient("Selu")
def selu(op: Operation, upstream: Tensor) -> Tensor:
    """Build one SeluGrad op on the output. Today the slope is computed from the input."""
    return gen_nn_ops.selu_grad(upstream, _output(op, gen_nn_ops.selu))


@swapping.replaces_gradient("SeluGrad", before=changes.ELU_SECOND_GRADIENT)
def selu_second(op: Operation, upstream: Tensor) -> Tuple[Tensor, Tensor]:
    """Build the wrong second gradient that selu had, which used the op of elu."""
    return _with_curvature(op, upstream, gen_nn_ops.elu_grad(upstream, op.outputs[0] + _SELU_SCALE_TIMES_ALPHA))


@swapping.replaces_gradient("Softplus")
def softplus(op: Operation, upstream: Tensor) -> Tensor:
    """Multiply by a sigmoid from 1.14 on. Before that, and again today, the gradient is one op."""
    if changes.SOFTPLUS_GRADIENT_SIGMOID.happened:
        return upstream * v1.sigmoid(op.inputs[0])
    return gen_nn_ops.softplus_grad(upstream, op.inputs[0])


@swapping.replaces_gradient("Softmax")
def softmax(op: Operation, upstream: Tensor) -> Tensor:
    """Reshape the row sums before 1.11, and leave out today's correction for float64."""
    probabilities = op.outputs[0]
    if changes.SOFTMAX_ANY_RANK.happened or probabilities.shape.ndims != 2:
        expected = v1.reduce_sum(upstream * probabilities, -1, keepdims=True)
    else:
        expected = v1.reshape(v1.reduce_sum(upstream * probabilities, [1]), [-1, 1])
    return (upstream - expected) * probabilities


@swapping.replaces_gradient("LogSoftmax")
def log_softmax(op: Operation, upstream: Tensor) -> Tensor:
    """Leave out today's correction for float64."""
    return upstream - v1.reduce_sum(upstream, -1, keepdims=True) * v1.exp(op.outputs[0])


def _per_row(factors: Tensor, matrix: Tensor) -> Tensor:
    return v1.expand_dims(factors, -1) * matrix


def _is_zero(tensor: Optional[Tensor]) -> bool:
    if tensor is None or (not tf.executing_eagerly() and tensor.op.type == "ZerosLike"):
        return True
    value = tf.get_static_value(tensor)
    return value is not None and not value.any()


@swapping.replaces_gradient("SoftmaxCrossEntropyWithLogits")
def cross_entropy(op: Operation, upstream: Tensor, upstream_of_backprop: Tensor) -> Tuple[Tensor, Optional[Tensor]]:
    """Give the labels a gradient only from 1.5 on, and build a second gradient only from 1.1 on."""
    logits, backprop = op.inputs[0], op.outputs[1]
    has_second = changes.CROSS_ENTROPY_SECOND_GRADIENT.happened
    if changes.CROSS_ENTROPY_GRADIENT_FINAL.happened and not has_second:
        backprop = internals.gen_array_ops.prevent_gradient(backprop)
    to_logits = _per_row(upstream, backprop)
    if has_second and not _is_zero(upstream_of_backprop):
        probabilities = gen_nn_ops.softmax(logits)
        expected = v1.matmul(v1.expand_dims(upstream_of_backprop, 1), v1.expand_dims(probabilities, 2))
        to_logits += (upstream_of_backprop - v1.squeeze(expected, 1)) * probabilities
    if not changes.CROSS_ENTROPY_LABEL_GRADIENT.happened:
        return to_logits, None
    return to_logits, _per_row(upstream, -gen_nn_ops.log_softmax(logits))


@swapping.replaces_gradient("SparseSoftmaxCrossEntropyWithLogits")
def sparse_cross_entropy(op: Operation, upstream: Tensor, upstream_of_backprop: Tensor) -> Tuple[Tensor, None]:
    """Count the PreventGradient op of 1.x. Building it would only refuse a second gradient that works today."""
    if not changes.CROSS_ENTROPY_GRADIENT_FINAL.happened:
        return _per_row(upstream, op.outputs[1]), None
    count_unbuilt(1)
    return NotImplemented


def _pooling_rule(next_gradient: Function, op: Operation, upstream: Tensor) -> Tuple[Tensor, ...]:
    """Fill the shapes of the first two inputs with zeros. Today these are zeros_like."""
    window = {name: op.get_attr(name) for name in ("ksize", "strides", "padding", "data_format")}
    zeros = (v1.zeros(v1.shape(tensor), tensor.dtype) for tensor in op.inputs[:2])
    return (*zeros, next_gradient(*op.inputs[:2], upstream, **window))


swapping.replaces_gradient("MaxPoolGrad")(partial(_pooling_rule, gen_nn_ops.max_pool_grad_grad))
swapping.replaces_gradient("MaxPoolGradGrad")(partial(_pooling_rule, gen_nn_ops.max_pool_grad))
swapping.replaces_gradient("MaxPool3DGrad")(partial(_pooling_rule, gen_nn_ops.max_pool3d_grad_grad))
swapping.replaces_gradient("MaxPool3DGradGrad")(partial(_pooling_rule, gen_nn_ops.max_pool3d_grad))


@swapping.wraps_calls(swapping.registered_gradient("FusedBatchNorm"))
@swapping.wraps_calls(swapping.registered_gradient("FusedBatchNormV2"))
@swapping.wraps_calls(swapping.registered_gradient("FusedBatchNormV3"))
def batch_norm(original: Function, op: Operation, *upstream: Tensor) -> Sequence[Grad]:
    """Give the unused mean and variance empty gradients in training, instead of None."""
    gradients = original(op, *upstream)
    if tf.executing_eagerly() or not op.get_attr("is_training") or op.inputs[3].shape.num_elements() != 0:
        return gradients
    return gradients[1].op.outputs[:5]


@swapping.replaces_gradient("FusedBatchNormGrad", before=changes.BATCH_NORM_SECOND_GRADIENT)
def batch_norm_second(op: Operation, *upstream: Tensor) -> Sequence[Grad]:
    """Count a path twice where the incoming gradient depends on the input or the scale, as old TensorFlow did."""
    if tf.executing_eagerly():
        return NotImplemented
    attributes = map(op.get_attr, ("epsilon", "data_format", "is_training"))
    first = internals.nn_fused_batch_norm_grad._BatchNormGrad(*op.inputs[:5], *attributes)
    return (*v1.gradients(list(first), list(op.inputs[:3]), list(upstream[:3])), None, None)


extra_ops("gradient of Conv2D", 1, before=changes.OP_COUNTS_1_4)
extra_ops("gradient of Conv3D", 1)
unknown_op_count("gradient of Conv3D", before=changes.OP_COUNTS_1_9)
unknown_op_count("gradient of FusedBatchNorm", before=changes.OP_COUNTS_1_4)
