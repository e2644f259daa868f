"""Static shapes as TensorFlow 1 inferred them."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable(on_import="tf1compat._tf.v2.static_shapes:restore"))
