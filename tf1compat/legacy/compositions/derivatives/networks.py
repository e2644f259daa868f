"""Gradients of activations, batch normalization and the cross-entropy ops."""

from typing import Any, Callable, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import registered_gradient, replaces_gradient, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array, gen_nn
from tf1compat.legacy.seeds.op_counts import count_unbuilt

_SELU_SCALE_TIMES_ALPHA = 1.7580993408473768


def _piecewise_linear(first_gradient: Callable, *attributes: str) -> Callable:
    def second_gradient(op: Any, upstream: Any) -> Tuple[Any, Any]:
        features = op.inputs[1]
        slope = first_gradient(upstream, features, *map(op.get_attr, attributes))
        return slope, v1.zeros(v1.shape(features), features.dtype)

    return second_gradient


replaces_gradient("ReluGrad")(_piecewise_linear(gen_nn.relu_grad))
replaces_gradient("Relu6Grad")(_piecewise_linear(gen_nn.relu6_grad))
replaces_gradient("LeakyReluGrad")(_piecewise_linear(gen_nn.leaky_relu_grad, "alpha"))


@replaces_gradient("Elu")
def elu(op: Any, upstream: Any) -> Any:
    return gen_nn.elu_grad(upstream, op.outputs[0])


@replaces_gradient("EluGrad", before=changes.ELU_SECOND_GRADIENT)
def elu_second(op: Any, upstream: Any) -> Tuple[Any, Any]:
    """Wrong, but it is what gradient penalties through elu were trained with."""
    incoming, activation = op.inputs
    if changes.ELU_SECOND_GRADIENT_BY_INPUT.happened:
        curvature = upstream * incoming
    else:
        curvature = gen_nn.elu_grad(upstream, op.outputs[0] + 1)
    zeros = v1.zeros(v1.shape(activation), activation.dtype)
    return gen_nn.elu_grad(upstream, op.outputs[0]), v1.where(activation < 0, curvature, zeros)


@replaces_gradient("Selu")
def selu(op: Any, upstream: Any) -> Any:
    return gen_nn.selu_grad(upstream, op.outputs[0])


@replaces_gradient("SeluGrad", before=changes.ELU_SECOND_GRADIENT)
def selu_second(op: Any, upstream: Any) -> Tuple[Any, Any]:
    activation = op.inputs[1]
    curvature = gen_nn.elu_grad(upstream, op.outputs[0] + _SELU_SCALE_TIMES_ALPHA)
    zeros = v1.zeros(v1.shape(activation), activation.dtype)
    return gen_nn.elu_grad(upstream, op.outputs[0]), v1.where(activation < 0, curvature, zeros)


@wraps_calls(registered_gradient("FusedBatchNorm"))
@wraps_calls(registered_gradient("FusedBatchNormV2"))
@wraps_calls(registered_gradient("FusedBatchNormV3"))
def batch_norm(original: Callable, op: Any, *upstream: Any) -> Any:
    """In training, the unused mean and variance got empty gradients instead of None."""
    gradients = original(op, *upstream)
    if tf.executing_eagerly() or not op.get_attr("is_training") or op.inputs[3].shape.num_elements() != 0:
        return gradients
    return gradients[1].op.outputs[:5]


@replaces_gradient("FusedBatchNormGrad", before=changes.BATCH_NORM_SECOND_GRADIENT)
def batch_norm_second(op: Any, *upstream: Any) -> Any:
    """Wrong where the incoming gradient itself depends on the input or the scale: that path counts twice."""
    if tf.executing_eagerly():
        return NotImplemented
    first = internals.batch_norm_backward(*op.inputs[:5], *map(op.get_attr, ("epsilon", "data_format", "is_training")))
    return (*v1.gradients(list(first), list(op.inputs[:3]), list(upstream[:3])), None, None)


@replaces_gradient("Softplus")
def softplus(op: Any, upstream: Any) -> Any:
    if changes.SOFTPLUS_GRADIENT_SIGMOID.happened:
        return upstream * v1.sigmoid(op.inputs[0])
    return gen_nn.softplus_grad(upstream, op.inputs[0])


@replaces_gradient("Softmax")
def softmax(op: Any, upstream: Any) -> Any:
    probabilities = op.outputs[0]
    if changes.SOFTMAX_ANY_RANK.happened or probabilities.shape.ndims != 2:
        expected = v1.reduce_sum(upstream * probabilities, -1, keepdims=True)
    else:
        expected = v1.reshape(v1.reduce_sum(upstream * probabilities, [1]), [-1, 1])
    return (upstream - expected) * probabilities


@replaces_gradient("LogSoftmax")
def log_softmax(op: Any, upstream: Any) -> Any:
    return upstream - v1.reduce_sum(upstream, -1, keepdims=True) * v1.exp(op.outputs[0])


def _pooling_rule(next_gradient: Callable) -> Callable:
    def gradient(op: Any, upstream: Any) -> Tuple[tf.Tensor, ...]:
        window = {name: op.get_attr(name) for name in ("ksize", "strides", "padding", "data_format")}
        zeros = (v1.zeros(v1.shape(tensor), tensor.dtype) for tensor in op.inputs[:2])
        return (*zeros, next_gradient(*op.inputs[:2], upstream, **window))

    return gradient


replaces_gradient("MaxPoolGrad")(_pooling_rule(gen_nn.max_pool_grad_grad))
replaces_gradient("MaxPoolGradGrad")(_pooling_rule(gen_nn.max_pool_grad))
replaces_gradient("MaxPool3DGrad")(_pooling_rule(gen_nn.max_pool3d_grad_grad))
replaces_gradient("MaxPool3DGradGrad")(_pooling_rule(gen_nn.max_pool3d_grad))


def _per_row(factors: Any, matrix: Any) -> Any:
    return v1.expand_dims(factors, -1) * matrix


def _is_zero(tensor: Any) -> bool:
    if tensor is None or (not tf.executing_eagerly() and tensor.op.type == "ZerosLike"):
        return True
    value = tf.get_static_value(tensor)
    return value is not None and not value.any()


@replaces_gradient("SoftmaxCrossEntropyWithLogits")
def cross_entropy(op: Any, upstream: Any, upstream_of_backprop: Any) -> Tuple[Any, Any]:
    logits, backprop = op.inputs[0], op.outputs[1]
    has_second = changes.CROSS_ENTROPY_SECOND_GRADIENT.happened
    if changes.CROSS_ENTROPY_GRADIENT_FINAL.happened and not has_second:
        backprop = gen_array.prevent_gradient(backprop)
    to_logits = _per_row(upstream, backprop)
    if has_second and not _is_zero(upstream_of_backprop):
        probabilities = gen_nn.softmax(logits)
        expected = v1.matmul(v1.expand_dims(upstream_of_backprop, 1), v1.expand_dims(probabilities, 2))
        to_logits += (upstream_of_backprop - v1.squeeze(expected, 1)) * probabilities
    if not changes.CROSS_ENTROPY_LABEL_GRADIENT.happened:
        return to_logits, None
    return to_logits, _per_row(upstream, -gen_nn.log_softmax(logits))


@replaces_gradient("SparseSoftmaxCrossEntropyWithLogits")
def sparse_cross_entropy(op: Any, upstream: Any, upstream_of_backprop: Any) -> Any:
    if not changes.CROSS_ENTROPY_GRADIENT_FINAL.happened:
        return _per_row(upstream, op.outputs[1]), None
    # In place of the PreventGradient op, which would only refuse a second gradient that works today.
    count_unbuilt(1)
    return NotImplemented
