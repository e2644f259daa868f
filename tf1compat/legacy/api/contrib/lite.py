"""`tf.contrib.lite`, which became `tf.lite`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

register(NameTable("contrib", modules=submodules("", "lite lite.python.lite lite.python.interpreter", "tf.lite")))
