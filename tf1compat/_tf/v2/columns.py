"""The private names of `tf.feature_column`, on which the columns of `tf.contrib.layers` stand."""

from typing import Any

from tf1compat._tf.private import require
from tf1compat.aliases import Nested, Tensor, Variable

_IdentityColumn: Any = require("tf.contrib.layers", ".feature_column.feature_column_v2:IdentityCategoricalColumn")
_columns = require("tf.contrib.layers", ".feature_column.feature_column")


class RemainderColumn(_IdentityColumn):
    """Integer ids, taken modulo the number of buckets."""

    def _transform_input_tensor(self, input_tensor: Tensor) -> Tensor:
        return super()._transform_input_tensor(input_tensor.with_values(input_tensor.values % self.num_buckets))


def width_of(column: Any) -> int:
    """Return how many weights a linear model has for `column`, per output."""
    if isinstance(column, _columns._CategoricalColumn):
        return column._num_buckets
    return column._variable_shape.num_elements()


def weighted_sum(features: Nested, column: Any, weights: Variable, combiner: str) -> Tensor:
    return _columns._create_weighted_sum(column, _columns._LazyBuilder(features), None, combiner, None, True, weights)
