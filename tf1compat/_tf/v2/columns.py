"""The private side of `tf.feature_column`."""

from typing import Any

from tf1compat._tf.private import require

_IdentityColumn: Any = require(
    "tf.contrib.layers", "tensorflow.python.feature_column.feature_column_v2:IdentityCategoricalColumn"
)


class RemainderColumn(_IdentityColumn):
    """Integer ids, taken modulo the number of buckets."""

    def _transform_input_tensor(self, input_tensor: Any) -> Any:
        return super()._transform_input_tensor(input_tensor.with_values(input_tensor.values % self.num_buckets))
