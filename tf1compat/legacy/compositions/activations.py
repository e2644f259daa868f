"""Activation functions, softmax and losses."""

from typing import Any, Callable, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_nn
from tf1compat.legacy.seeds.op_counts import lose_count


@replaces(v1.nn.leaky_relu, before=changes.LEAKY_RELU_OP)
def leaky_relu(features: Any, alpha: Any = 0.2, name: Any = None) -> Any:
    with v1.name_scope(name, "LeakyRelu", [features, alpha]) as scope:
        features = v1.convert_to_tensor(features, name="features")
        if features.dtype.is_integer:
            features = v1.cast(features, tf.float32)
        alpha = v1.convert_to_tensor(alpha, features.dtype.base_dtype, "alpha")
        return v1.maximum(alpha * features, features, name=scope if changes.LEAKY_RELU_NAMED.happened else None)


def _over_a_matrix(op: Callable) -> Callable:
    def softmax(logits: Any, axis: Any = None, name: Any = None, dim: Any = None) -> Any:
        given_axis = any(tf.is_tensor(value) or value not in (None, -1) for value in (axis, dim))
        if not tf.is_tensor(logits):
            return NotImplemented
        if given_axis and (logits.shape.ndims != 2 or not changes.SOFTMAX_KNOWS_LAST_AXIS.happened):
            lose_count("softmax along a given axis")
        if given_axis or logits.shape.ndims == 2:
            return NotImplemented
        shape = v1.shape(logits)
        result = v1.reshape(op(internals.flatten_to_matrix(logits)), shape, name=name)
        result.set_shape(logits.shape)
        return result

    return softmax


replaces(v1.nn.softmax, before=changes.SOFTMAX_ANY_RANK)(_over_a_matrix(gen_nn.softmax))
replaces(v1.nn.log_softmax, before=changes.SOFTMAX_ANY_RANK)(_over_a_matrix(gen_nn.log_softmax))


@replaces(v1.nn.softmax_cross_entropy_with_logits, before=changes.CROSS_ENTROPY_SCOPED)
def cross_entropy(labels: Any = None, logits: Any = None, dim: Any = -1, name: Any = None, axis: Any = None) -> Any:
    if dim != -1 or axis is not None or not tf.is_tensor(logits) or logits.dtype.size < 4:
        lose_count("softmax_cross_entropy_with_logits")
        return NotImplemented
    labels = v1.cast(v1.convert_to_tensor(labels), logits.dtype.base_dtype)
    rank, shape = v1.rank(logits), v1.shape(logits)
    matrices = [internals.flatten_to_matrix(it) for it in (logits, labels)]
    losses, _ = gen_nn.softmax_cross_entropy_with_logits(*matrices, name=name)
    losses = v1.reshape(losses, v1.slice(shape, [0], [v1.subtract(rank, 1)]))
    losses.set_shape(logits.shape[:-1])
    return losses


@replaces(v1.nn.sparse_softmax_cross_entropy_with_logits, before=changes.SPARSE_CROSS_ENTROPY_CHECKS)
def sparse_cross_entropy(labels: Any = None, logits: Any = None, name: Any = None) -> tf.Tensor:
    """Flatten logits of a higher rank to a matrix, without asserting that the labels have their shape."""
    if not tf.is_tensor(logits) or logits.shape.ndims == 2 or logits.dtype == tf.float16:
        return NotImplemented
    with v1.name_scope(name, "SparseSoftmaxCrossEntropyWithLogits", [labels, logits]):
        labels = v1.convert_to_tensor(labels)
        labels_shape, shape, last = v1.shape(labels), v1.shape(logits), v1.rank(logits) - 1
        classes = shape[last] if changes.SPARSE_CROSS_ENTROPY_SLICES.happened else v1.gather(shape, last)
        matrix, flat_labels = v1.reshape(logits, [-1, classes]), v1.reshape(labels, [-1])
        losses, _ = gen_nn.sparse_softmax_cross_entropy_with_logits(matrix, flat_labels, name=name)
        losses = v1.reshape(losses, labels_shape)
        losses.set_shape(labels.shape)
        return losses


@wraps_calls(internals.along_last_axis, before=changes.SOFTMAX_AXIS_CHECKED)
def softmax_along_axis(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    result = original(*args, **kwargs)
    if tf.is_symbolic_tensor(result) and result.op.type == "Transpose":
        lose_count("softmax along a given axis")
    return result


@replaces(internals.mean_of_losses, before=changes.LOSSES_DIV_NO_NAN)
def mean_of_losses(losses: Any, num_present: Any) -> Any:
    total = v1.reduce_sum(losses)
    any_present = v1.greater(num_present, 0)
    divisor = v1.where(v1.equal(num_present, 0), v1.ones_like(num_present), num_present)
    return v1.where(any_present, v1.div(total, divisor), v1.zeros_like(total), name="value")


@replaces(v1.nn.zero_fraction, before=changes.ZERO_FRACTION_COUNTS)
def zero_fraction(value: Any, name: Any = None) -> Any:
    with v1.name_scope(name, "zero_fraction", [value]):
        return v1.reduce_mean(v1.cast(v1.equal(v1.convert_to_tensor(value, name="value"), 0), tf.float32))


@replaces(v1.nn.swish)
def swish(features: Any, beta: Any = None) -> tf.Tensor:
    """Today `beta` is a second input, with a gradient of its own."""
    if beta is not None:
        return NotImplemented
    if not changes.SWISH_CUSTOM_GRADIENT.happened:
        lose_count("nn.swish")
    return _swish(features)


@tf.custom_gradient
def _swish(features: tf.Tensor) -> Tuple[tf.Tensor, Callable]:
    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        with v1.control_dependencies([upstream]):
            gate = v1.sigmoid(features)
        return upstream * (gate * (1.0 + features * (1.0 - gate)))

    return features * v1.sigmoid(features), gradient
