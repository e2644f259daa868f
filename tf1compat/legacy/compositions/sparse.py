"""Sparse tensors, and the counts and feature columns that are made of them."""

from typing import Any, Callable, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_math


@replaces(v1.sparse_placeholder)
def sparse_placeholder(dtype: tf.DType, shape: Any = None, name: Optional[str] = None) -> tf.SparseTensor:
    """A shape that is given in full is a constant, and any other has to be fed."""

    def part(role: str) -> Optional[str]:
        return name and f"{name}/{role}"

    rank = None if shape is None else shape.shape[0] if tf.is_tensor(shape) else len(shape)
    if shape is None or not (tf.is_tensor(shape) or all(tf.compat.dimension_value(size) is not None for size in shape)):
        shape = v1.placeholder(tf.int64, [rank], part("shape"))
    shape = v1.convert_to_tensor(shape, tf.int64, part("shape"))
    values = v1.placeholder(dtype, [None], part("values"))
    return tf.SparseTensor(v1.placeholder(tf.int64, [None, rank], part("indices")), values, shape)


@wraps_calls(v1.sparse_transpose)
def sparse_transpose(
    original: Callable, sp_input: Any, perm: Any = None, name: Optional[str] = None
) -> tf.SparseTensor:
    if perm is None:
        rank = v1.rank(sp_input)
        perm = (rank - 1) - v1.range(0, rank, 1)
    return original(sp_input, perm, name)


@replaces(v1.bincount)
def bincount(
    arr: Any, weights: Any = None, minlength: Any = None, maxlength: Any = None, dtype: tf.DType = tf.int32
) -> tf.Tensor:
    with v1.name_scope("bincount"):
        numbers = v1.convert_to_tensor(arr, tf.int32, "arr")
        length = v1.cast(v1.reduce_prod(v1.shape(numbers)) > 0, tf.int32) * (v1.reduce_max(numbers) + 1)
        if minlength is not None:
            length = v1.maximum(v1.convert_to_tensor(minlength, tf.int32, "minlength"), length)
        if maxlength is not None:
            length = v1.minimum(v1.convert_to_tensor(maxlength, tf.int32, "maxlength"), length)
        if weights is not None:
            return v1.unsorted_segment_sum(weights, numbers, length)
        return gen_math.bincount(numbers, length, v1.constant([], dtype))


@replaces(tf.compat.v2.math.confusion_matrix)
def confusion_matrix(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    weights: Any = None,
    dtype: tf.DType = tf.int32,
    name: Optional[str] = None,
) -> tf.Tensor:
    """Add a sparse tensor to zeros. Today this is a scatter_nd."""

    def checked(assertion: tf.Operation, classes: tf.Tensor) -> tf.Tensor:
        return internals.with_dependencies([assertion], classes)

    with v1.name_scope(name, "confusion_matrix", [predictions, labels, num_classes, weights]):
        labels, predictions = internals.squeeze_alike(v1.convert_to_tensor(labels), v1.convert_to_tensor(predictions))
        predictions, labels = v1.cast(predictions, tf.int64), v1.cast(labels, tf.int64)
        pair = [labels, predictions]
        pair = [checked(v1.assert_non_negative(classes, message="A class is negative."), classes) for classes in pair]
        if num_classes is None:
            num_classes = v1.maximum(v1.reduce_max(pair[1]), v1.reduce_max(pair[0])) + 1
        else:
            limit = v1.cast(num_classes, tf.int64)
            pair = [
                checked(v1.assert_less(classes, limit, message="A class is too large."), classes) for classes in pair
            ]
        shape = v1.stack([num_classes, num_classes])
        cells = v1.stack(pair, 1) if changes.CONFUSION_CELLS_STACKED.happened else v1.transpose(v1.stack(pair))
        amounts = v1.ones_like(pair[1], dtype) if weights is None else v1.cast(weights, dtype)
        counts = tf.SparseTensor(cells, amounts, v1.cast(shape, tf.int64))
        return v1.sparse_add(v1.zeros(v1.cast(shape, tf.int32), dtype), counts)


@replaces(internals.identity_column_ids)
def identity_column_ids(column: Any, input_tensor: tf.SparseTensor) -> tf.SparseTensor:
    """Refuse an id that is out of range, unless the column has a default. Today it goes unchecked."""
    if not input_tensor.dtype.is_integer:
        return NotImplemented
    ids = v1.cast(input_tensor.values, tf.int64, "values")
    limit, zero = v1.cast(column.num_buckets, tf.int64, "num_buckets"), v1.cast(0, tf.int64, "zero")
    if column.default_value is None:
        message = f"An id of the column {column.name} is out of range."
        checks = [
            v1.assert_less(ids, limit, (ids, limit), message=message, name="assert_less_than_num_buckets"),
            v1.assert_greater_equal(ids, zero, (ids,), message=message, name="assert_greater_or_equal_0"),
        ]
        with v1.control_dependencies(checks):
            return input_tensor.with_values(v1.identity(ids))
    outside = v1.logical_or(ids < zero, ids >= limit, "out_of_range")
    defaults = v1.fill(v1.shape(ids), v1.cast(column.default_value, tf.int64), "default_values")
    return input_tensor.with_values(v1.where_v2(outside, defaults, ids))


@wraps_calls(internals.build_linear_weights)
@wraps_calls(internals.build_linear_bias)
def build_linear_model(original: Callable, *args: Any) -> None:
    def create(make_variable: Callable, **options: Any) -> tf.Variable:
        if changes.LINEAR_MODEL_RESOURCES.happened:
            options["use_resource"] = True
        return make_variable(**options)

    with v1.variable_creator_scope(create):
        original(*args)
