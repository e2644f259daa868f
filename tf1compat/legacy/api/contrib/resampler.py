"""`tf.contrib.resampler`. Its one function is defined with the other warps of images."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_MODULES = {"python.ops.resampler_ops": ["tf.contrib.resampler"]}
register(NameTable("contrib.resampler", {"resampler": ".image.warping:resampler"}, _MODULES))
