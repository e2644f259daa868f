"""`tf.contrib.batching`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable("contrib.batching", {"batch_function": "tensorflow.python.ops.batch_ops:batch_function"}))
