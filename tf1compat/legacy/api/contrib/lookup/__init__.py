"""`tf.contrib.lookup`, which lives on in TensorFlow's `lookup_ops`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_NAMES = {"string_to_index_table_from_file": "tensorflow.python.ops.lookup_ops:index_table_from_file"}
_MODULES = {"": [".tables", "tf.python.ops.lookup_ops"], "lookup_ops": ["tf.contrib.lookup"]}
register(NameTable("contrib.lookup", _NAMES, _MODULES))
