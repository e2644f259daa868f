"""`tf.contrib.crf`: linear-chain conditional random fields."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_CELLS = "CrfForwardRnnCell CrfDecodeForwardRnnCell CrfDecodeBackwardRnnCell"
_MODULES = {"": [".functions"], "python.ops.crf": ["tf.contrib.crf"]}
register(NameTable("contrib.crf", moved("", ".cells", _CELLS), _MODULES))
