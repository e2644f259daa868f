"""The private side of `tf.feature_column`."""

from typing import Any

from tf1compat._tf.private import require

_IdentityColumn: Any = require(
    "tf.contrib.layers", "tensorflow.python.feature_column.feature_column_v2:IdentityCategoricalColumn"
)
_columns = require("tf.contrib.layers", "tensorflow.python.feature_column.feature_column")


class RemainderColumn(_IdentityColumn):
    """Integer ids, taken modulo the number of buckets."""

    def _transform_input_tensor(self, input_tensor: Any) -> Any:
        return super()._transform_input_tensor(input_tensor.with_values(input_tensor.values % self.num_buckets))


def width_of(column: Any) -> int:
    """How many weights a linear model has for `column`, per output."""
    if isinstance(column, _columns._CategoricalColumn):
        return column._num_buckets
    return column._variable_shape.num_elements()


def weighted_sum(features: Any, column: Any, weights: Any, combiner: str) -> Any:
    return _columns._create_weighted_sum(column, _columns._LazyBuilder(features), None, combiner, None, True, weights)
