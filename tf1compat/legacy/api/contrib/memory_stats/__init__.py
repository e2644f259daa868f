"""`tf.contrib.memory_stats`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable("contrib.memory_stats", modules={"": [".allocator"], "python.ops.memory_stats_ops": [".allocator"]}))
