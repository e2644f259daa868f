"""`tf.contrib.proto`, which moved to `tf.io`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

register(NameTable(names=moved("contrib.proto", "tf.io", "decode_proto encode_proto")))
