"""`tf.nn.moments`, `tf.nn.weighted_moments`, `tf.nn.sufficient_statistics` and `tf.nn.fused_batch_norm`."""

from typing import Optional, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Axes, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import lose_count

# The smallest epsilon that cuDNN took.
_EPSILON_FLOOR = 1.001e-5


@swapping.replaces(v1.nn.moments)
def moments(
    x: TensorLike,
    axes: Axes,
    shift: Optional[TensorLike] = None,
    name: Name = None,
    keep_dims: bool = False,
    keepdims: bool = False,
) -> Tuple[Tensor, Tensor]:
    """Use the formula of the emulated version: sums until 1.1, shifted means in 1.2, and two passes from 1.3 on."""
    keep = bool(keep_dims or keepdims)
    with v1.name_scope(name, "moments", [x, axes]):
        is_half = x.dtype == tf.float16
        wide = v1.cast(x, tf.float32) if is_half else x
        if not changes.MOMENTS_FROM_MEANS.happened:
            mean, variance = _moments_from_sums(wide, axes, shift, name, keep)
        else:
            mean, variance = _moments_from_means(wide, axes, shift)
            if not keep:
                mean, variance = v1.squeeze(mean, axes), v1.squeeze(variance, axes)
        return (v1.cast(mean, tf.float16), v1.cast(variance, tf.float16)) if is_half else (mean, variance)


def _moments_from_means(x: Tensor, axes: Axes, shift: Optional[TensorLike]) -> Tuple[Tensor, Tensor]:
    def average(values: TensorLike, name: Name = None) -> Tensor:
        return v1.reduce_mean(values, axes, keepdims=True, name=name)

    if changes.MOMENTS_TWO_PASSES.happened:
        mean = average(x, "mean")
        return mean, average(v1.squared_difference(x, v1.stop_gradient(mean)), "variance")
    shift = _shift(x, axes, shift)
    offset = average(v1.subtract(x, shift), "shifted_mean")
    variance = v1.subtract(average(v1.squared_difference(x, shift)), v1.square(offset), name="variance")
    return v1.add(offset, shift, name="mean"), variance


def _moments_from_sums(
    x: Tensor, axes: Axes, shift: Optional[TensorLike], name: Name, keep: bool
) -> Tuple[Tensor, Tensor]:
    if changes.MOMENTS_SHIFTED.happened:
        lose_count("the gradient of moments")
        shift = _shift(x, axes, shift)
    count, total, squares, shift = v1.nn.sufficient_statistics(x, axes, shift, keep, name)
    if changes.MOMENTS_SHIFTED.happened:
        shift = v1.reshape(shift, v1.shape(total))
        shift.set_shape(total.shape)
    return v1.nn.normalize_moments(count, total, squares, shift, name)


def _shift(x: Tensor, axes: Axes, shift: Optional[TensorLike]) -> Tensor:
    return v1.stop_gradient(v1.reduce_mean(x, axes, keepdims=True)) if shift is None else v1.cast(shift, x.dtype)


@swapping.replaces(v1.nn.sufficient_statistics)
def sufficient_statistics(
    x: TensorLike,
    axes: Sequence[int],
    shift: Optional[TensorLike] = None,
    keep_dims: bool = False,
    name: Name = None,
    keepdims: bool = False,
) -> Tuple[Tensor, Tensor, Tensor, Optional[Tensor]]:
    """Count the elements with the ops of the emulated version."""
    if not tf.is_tensor(x):
        return NotImplemented
    axes, keep = sorted(set(axes)), bool(keep_dims or keepdims)
    sizes = [tf.compat.dimension_value(x.shape[axis]) for axis in axes]
    with v1.name_scope(name, "sufficient_statistics", [x, shift]):
        if None not in sizes and (changes.MOMENTS_SHIFTED.happened or x.shape.is_fully_defined()):
            count = v1.constant(np.prod(sizes), x.dtype)
        elif changes.MOMENTS_SHIFTED.happened:
            count = v1.reduce_prod(v1.gather(v1.cast(v1.shape(x), x.dtype), axes), name="count")
        else:
            count = v1.cast(v1.reduce_prod(v1.gather(v1.shape(x), axes)), x.dtype, name="count")
        if shift is None:
            centred, squares = x, v1.square(x)
        else:
            shift = v1.convert_to_tensor(shift, name="shift")
            centred, squares = v1.subtract(x, shift), v1.squared_difference(x, shift)
        return count, v1.reduce_sum(centred, axes, keep, "mean_ss"), v1.reduce_sum(squares, axes, keep, "var_ss"), shift


@swapping.replaces(v1.nn.weighted_moments)
def weighted_moments(
    x: TensorLike,
    axes: Axes,
    frequency_weights: TensorLike,
    name: Name = None,
    keep_dims: bool = False,
    keepdims: bool = False,
) -> Tuple[Tensor, Tensor]:
    """Multiply by the reciprocal of the total weight, so that weights that sum to zero give NaN."""
    with v1.name_scope(name, "weighted_moments", [x, frequency_weights, axes]):
        x = v1.convert_to_tensor(x, name="x")
        wide = v1.cast(x, tf.float32) if x.dtype == tf.float16 else x
        weights = v1.cast(v1.convert_to_tensor(frequency_weights, name="frequency_weights"), wide.dtype)

        def total(values: Tensor, name: str) -> Tensor:
            return v1.reduce_sum(values, axes, keepdims=True, name=name)

        weighted = total(weights * wide, "weighted_input_sum")
        share = v1.reciprocal(total(weights + v1.zeros_like(wide), "sum_of_weights"), name="inv_weight_sum")
        mean = v1.multiply(weighted, share)
        variance = v1.multiply(total(weights * v1.squared_difference(wide, mean), "weighted_distsq"), share)
        if not (keep_dims or keepdims):
            mean, variance = v1.squeeze(mean, axes), v1.squeeze(variance, axes)
        return v1.cast(mean, x.dtype), v1.cast(variance, x.dtype)


@swapping.replaces(v1.nn.fused_batch_norm)
def fused_batch_norm(
    x: TensorLike,
    scale: TensorLike,
    offset: TensorLike,
    mean: Optional[TensorLike] = None,
    variance: Optional[TensorLike] = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: Name = None,
    exponential_avg_factor: Optional[float] = 1.0,
) -> Tuple[Tensor, ...]:
    """Build the op type of the emulated version, and raise epsilon to cuDNN's smallest only from 1.4 on."""
    if exponential_avg_factor not in (1.0, None) or not (is_training or (mean is not None and variance is not None)):
        return NotImplemented
    x = v1.convert_to_tensor(x, name="input")
    scale, offset = v1.convert_to_tensor(scale, name="scale"), v1.convert_to_tensor(offset, name="offset")
    if is_training:
        mean, variance = v1.constant([]), v1.constant([])
    if changes.BATCH_NORM_EPSILON_FLOOR.happened:
        epsilon = max(epsilon, _EPSILON_FLOOR)
    if changes.FUSED_BATCH_NORM_V3.happened or len(data_format) == 5:
        op = tf.raw_ops.FusedBatchNormV3
    else:
        op = tf.raw_ops.FusedBatchNorm if x.dtype.base_dtype == tf.float32 else tf.raw_ops.FusedBatchNormV2
    inputs = dict(x=x, scale=scale, offset=offset, mean=mean, variance=variance)
    return tuple(op(**inputs, epsilon=epsilon, data_format=data_format, is_training=is_training, name=name)[:3])
