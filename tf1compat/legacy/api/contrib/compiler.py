"""`tf.contrib.compiler`: compiling with XLA."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_MODULES = {"jit": ["tensorflow.python.compiler.xla.jit"], "xla": ["tensorflow.python.compiler.xla.xla"]}
register(NameTable("contrib.compiler", modules=_MODULES))
