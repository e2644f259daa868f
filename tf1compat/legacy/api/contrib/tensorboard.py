"""`tf.contrib.tensorboard`, whose projector moved to the package tensorboard."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(NameTable("contrib.tensorboard", modules={"plugins.projector": ["tensorboard.plugins.projector"]}))
