"""`tf.contrib.signal`, which became `tf.signal`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_FILES = "mel_ops mfcc_ops reconstruction_ops shape_ops spectral_ops window_ops"
register(NameTable("contrib.signal", modules={"": ["tf.signal"], **submodules("python.ops", _FILES, "tf.signal")}))
