"""`tf.contrib.staging`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable("contrib.staging", {"StagingArea": "tensorflow.python.ops.data_flow_ops:StagingArea"}))
