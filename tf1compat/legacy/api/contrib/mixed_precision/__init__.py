"""`tf.contrib.mixed_precision`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_MODULES = {"": [".loss_scaling"], **submodules("python", "loss_scale_manager loss_scale_optimizer", ".loss_scaling")}
register(NameTable("contrib.mixed_precision", modules=_MODULES))
