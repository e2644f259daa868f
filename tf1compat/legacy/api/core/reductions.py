"""Reductions and counts: `tf.reduce_logsumexp`, `tf.count_nonzero`, `tf.bincount`, `tf.confusion_matrix` and others."""

from typing import Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, DType, Function, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count


@swapping.replaces(internals.math_ops._ReductionDims)
def reduction_axes(x: TensorLike, axis: Axes) -> Tensor:
    """Make the axes of a scalar one constant, which today takes four ops, and accept an axis that is named twice."""
    if isinstance(axis, (list, tuple)) and all(isinstance(each, int) for each in axis):
        rank = x.shape.rank if isinstance(x, (tf.Tensor, tf.Variable)) else getattr(x, "ndim", None)
        distinct = {each + rank if rank and each < 0 else each for each in axis}
        return sorted(distinct) if len(distinct) < len(axis) else NotImplemented
    if axis is None and isinstance(x, (tf.Tensor, tf.Variable)) and x.shape.ndims == 0:
        return v1.constant(np.arange(0), tf.int32)
    return NotImplemented


@swapping.replaces(tf.compat.v2.reduce_logsumexp)
def reduce_logsumexp(input_tensor: TensorLike, axis: Axes = None, keepdims: bool = False, name: Name = None) -> Tensor:
    """Subtract the maximum with the ops of the emulated version, which checks that it is finite only from 1.4 on."""
    x = v1.convert_to_tensor(input_tensor)
    plain = changes.LOGSUMEXP_PLAIN_OPS.happened
    with v1.name_scope(name, "ReduceLogSumExp", [x]):
        peak = v1.reduce_max(x, axis, keepdims=True)
        if changes.LOGSUMEXP_FINITE_MAXIMUM.happened:
            peak = v1.where(v1.is_finite(peak), peak, v1.zeros_like(peak))
        peak = v1.stop_gradient(peak)
        powers = v1.exp(v1.subtract(x, peak) if plain else x - peak)
        if not changes.LOGSUMEXP_RESHAPES.happened:
            result = v1.log(v1.reduce_sum(powers, axis, keepdims=True)) + peak
            return result if keepdims else v1.squeeze(result, axis)
        rest = v1.log(v1.reduce_sum(powers, axis, keepdims=bool(keepdims)))
        peak = peak if keepdims else v1.reshape(peak, v1.shape(rest))
        return v1.add(rest, peak) if plain else rest + peak


@swapping.replaces(tf.compat.v2.math.count_nonzero)
def count_nonzero(
    input: TensorLike, axis: Axes = None, keepdims: Optional[bool] = None, dtype: DType = tf.int64, name: Name = None
) -> Tensor:
    """Compare booleans with zero too. Today they are only cast."""
    with v1.name_scope(name, "count_nonzero", [input]):
        values = v1.convert_to_tensor(input, name="input")
        nonzero = v1.cast(v1.not_equal(values, v1.zeros([], values.dtype)), tf.int64)
        return v1.cast(v1.reduce_sum(nonzero, axis, bool(keepdims)), dtype)


@swapping.replaces(internals.math_ops._unsorted_segment_N)
def segment_sizes(data: Tensor, segment_ids: Tensor, num_segments: TensorLike) -> Tensor:
    """Count the members of each segment, for the unsorted means, with a shape that is not computed in the graph."""
    if data.shape.ndims is None or segment_ids.shape.ndims is None:
        return NotImplemented
    sizes = v1.unsorted_segment_sum(v1.ones(v1.shape(segment_ids), data.dtype), segment_ids, num_segments)
    return v1.maximum(v1.reshape(sizes, [num_segments] + [1] * (data.shape.ndims - segment_ids.shape.ndims)), 1)


@swapping.replaces(v1.bincount)
def bincount(
    arr: TensorLike,
    weights: Optional[TensorLike] = None,
    minlength: Optional[TensorLike] = None,
    maxlength: Optional[TensorLike] = None,
    dtype: DType = tf.int32,
) -> Tensor:
    """Build a Bincount op, or a segment sum if there are weights."""
    with v1.name_scope("bincount"):
        numbers = v1.convert_to_tensor(arr, tf.int32, "arr")
        length = v1.cast(v1.reduce_prod(v1.shape(numbers)) > 0, tf.int32) * (v1.reduce_max(numbers) + 1)
        if minlength is not None:
            length = v1.maximum(v1.convert_to_tensor(minlength, tf.int32, "minlength"), length)
        if maxlength is not None:
            length = v1.minimum(v1.convert_to_tensor(maxlength, tf.int32, "maxlength"), length)
        if weights is not None:
            return v1.unsorted_segment_sum(weights, numbers, length)
        return internals.gen_math_ops.bincount(numbers, length, v1.constant([], dtype))


@swapping.replaces(tf.compat.v2.math.confusion_matrix)
def count_confusions(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: Optional[TensorLike] = None,
    weights: Optional[TensorLike] = None,
    dtype: DType = tf.int32,
    name: Name = None,
) -> Tensor:
    """Add a sparse tensor to zeros. Today this is a scatter_nd."""

    def checked(classes: Tensor, assertion: Function, *limit: Tensor) -> Tensor:
        message = "A class is too large." if limit else "A class is negative."
        return internals.control_flow_ops.with_dependencies([assertion(classes, *limit, message=message)], classes)

    with v1.name_scope(name, "confusion_matrix", [predictions, labels, num_classes, weights]):
        labels, predictions = v1.convert_to_tensor(labels), v1.convert_to_tensor(predictions)
        labels, predictions = internals.confusion_matrix.remove_squeezable_dimensions(labels, predictions)
        predictions, labels = v1.cast(predictions, tf.int64), v1.cast(labels, tf.int64)
        labels, predictions = (checked(classes, v1.assert_non_negative) for classes in (labels, predictions))
        if num_classes is None:
            num_classes = v1.maximum(v1.reduce_max(predictions), v1.reduce_max(labels)) + 1
        else:
            limit = v1.cast(num_classes, tf.int64)
            labels, predictions = (checked(classes, v1.assert_less, limit) for classes in (labels, predictions))
        shape, pair = v1.stack([num_classes, num_classes]), [labels, predictions]
        cells = v1.stack(pair, 1) if changes.CONFUSION_CELLS_STACKED.happened else v1.transpose(v1.stack(pair))
        amounts = v1.ones_like(predictions, dtype) if weights is None else v1.cast(weights, dtype)
        counts = tf.SparseTensor(cells, amounts, v1.cast(shape, tf.int64))
        return v1.sparse_add(v1.zeros(v1.cast(shape, tf.int32), dtype), counts)


unknown_op_count("accumulate_n", before=changes.OP_COUNTS_1_8)
unknown_op_count("confusion_matrix", before=changes.OP_COUNTS_1_3)
extra_ops("histogram_fixed_width_bins", -6)
