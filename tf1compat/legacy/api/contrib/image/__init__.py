"""`tf.contrib.image`: projective transforms and warps."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_FILES = "dense_image_warp image_ops interpolate_spline sparse_image_warp"
_MODULES = {"": [".projective", ".warping"], **submodules("python.ops", _FILES, "tf.contrib.image")}
register(NameTable("contrib.image", modules=_MODULES))
