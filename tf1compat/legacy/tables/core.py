"""`tf.Tensor`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        names=dict.fromkeys(("Tensor", "python.framework.ops.Tensor"), "tf1compat._tf.v2.tensor_class:Tensor"),
        on_import="tf1compat._tf.v2.tensor_class:restore",
    ),
)
