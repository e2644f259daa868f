"""`tf.feature_column`."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Variable


@swapping.replaces(internals.feature_column_v2.IdentityCategoricalColumn._transform_input_tensor)
def identity_column_ids(
    column: internals.feature_column_v2.IdentityCategoricalColumn, input_tensor: tf.SparseTensor
) -> tf.SparseTensor:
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


@swapping.wraps_calls(internals.feature_column._FCLinearWrapper.build)
@swapping.wraps_calls(internals.feature_column._BiasLayer.build)
def build_linear_model(original: Function, *args: Any) -> None:
    """Make the weights and the bias of a linear model resource variables, as they were from 1.8 on."""

    def create(make_variable: Function, **options: Any) -> Variable:
        if changes.LINEAR_MODEL_RESOURCES.happened:
            options["use_resource"] = True
        return make_variable(**options)

    with v1.variable_creator_scope(create):
        original(*args)
