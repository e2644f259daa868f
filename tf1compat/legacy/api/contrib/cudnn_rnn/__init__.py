"""`tf.contrib.cudnn_rnn`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_MODULES = dict.fromkeys(["", "python.ops.cudnn_rnn_ops", "python.layers.cudnn_rnn"], (".layers",))
register(NameTable("contrib.cudnn_rnn", modules=_MODULES))
