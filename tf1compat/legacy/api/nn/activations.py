"""`tf.nn.leaky_relu`, `tf.nn.swish`, `tf.nn.softmax` and related functions."""

from typing import Optional, Tuple

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, Function, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import lose_count, unknown_op_count


@swapping.replaces(v1.nn.leaky_relu, before=changes.LEAKY_RELU_OP)
def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2, name: Name = None) -> Tensor:
    """Take the maximum of the features and their multiple. Today this is one op."""
    with v1.name_scope(name, "LeakyRelu", [features, alpha]) as scope:
        features = v1.convert_to_tensor(features, name="features")
        if features.dtype.is_integer:
            features = v1.cast(features, tf.float32)
        alpha = v1.convert_to_tensor(alpha, features.dtype.base_dtype, "alpha")
        return v1.maximum(alpha * features, features, name=scope if changes.LEAKY_RELU_NAMED.happened else None)


@swapping.replaces(v1.nn.swish)
def swish(features: TensorLike, beta: Optional[TensorLike] = None) -> Tensor:
    """Build swish of one input. Today `beta` is a second input, with a gradient of its own."""
    if beta is not None:
        return NotImplemented
    if not changes.SWISH_CUSTOM_GRADIENT.happened:
        lose_count("nn.swish")
    return _swish(features)


@tf.custom_gradient
def _swish(features: Tensor) -> Tuple[Tensor, Function]:
    def gradient(upstream: Tensor) -> Tensor:
        with v1.control_dependencies([upstream]):
            gate = v1.sigmoid(features)
        return upstream * (gate * (1.0 + features * (1.0 - gate)))

    return features * v1.sigmoid(features), gradient


def _over_a_matrix(op: Function) -> Function:
    def softmax(logits: TensorLike, axis: Axes = None, name: Name = None, dim: Optional[TensorLike] = None) -> Tensor:
        """Flatten the logits to a matrix, which is all that the op took, and reshape the result."""
        given_axis = any(tf.is_tensor(value) or value not in (None, -1) for value in (axis, dim))
        if not tf.is_tensor(logits):
            return NotImplemented
        if given_axis and (logits.shape.ndims != 2 or not changes.SOFTMAX_KNOWS_LAST_AXIS.happened):
            lose_count("softmax along a given axis")
        if given_axis or logits.shape.ndims == 2:
            return NotImplemented
        shape = v1.shape(logits)
        result = v1.reshape(op(internals.nn_ops._flatten_outer_dims(logits)), shape, name=name)
        result.set_shape(logits.shape)
        return result

    return softmax


swapping.replaces(v1.nn.softmax, before=changes.SOFTMAX_ANY_RANK)(_over_a_matrix(internals.gen_nn_ops.softmax))
swapping.replaces(v1.nn.log_softmax, before=changes.SOFTMAX_ANY_RANK)(_over_a_matrix(internals.gen_nn_ops.log_softmax))


@swapping.after_call(internals.nn_ops._wrap_2d_function, before=changes.SOFTMAX_AXIS_CHECKED)
def softmax_along_axis(result: Tensor) -> None:
    """Mark the op count as lost for a softmax along an earlier axis, which was transposed with other ops."""
    if tf.is_symbolic_tensor(result) and result.op.type == "Transpose":
        lose_count("softmax along a given axis")


@swapping.replaces(v1.nn.zero_fraction, before=changes.ZERO_FRACTION_COUNTS)
def zero_fraction(value: TensorLike, name: Name = None) -> Tensor:
    """Take the mean of a float mask. Today the zeros are counted in integers."""
    with v1.name_scope(name, "zero_fraction", [value]):
        return v1.reduce_mean(v1.cast(v1.equal(v1.convert_to_tensor(value, name="value"), 0), tf.float32))


unknown_op_count("nn.crelu", before=changes.OP_COUNTS_1_0)
