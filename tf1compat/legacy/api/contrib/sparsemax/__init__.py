"""`tf.contrib.sparsemax`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_MODULES = {"": [".functions"], **submodules("python.ops", "sparsemax sparsemax_loss", ".functions")}
register(NameTable("contrib.sparsemax", modules=_MODULES))
