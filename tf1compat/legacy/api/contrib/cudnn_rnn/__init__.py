"""`tf.contrib.cudnn_rnn`, made of ordinary ops so that it runs on any device."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_CONSTANTS = "CUDNN_INPUT_LINEAR_MODE CUDNN_RNN_BIDIRECTION CUDNN_RNN_UNIDIRECTION"
_MODULES = {
    "": [".cells", ".layers"],
    **submodules("python", "ops.cudnn_rnn_ops layers.cudnn_rnn", "tf.contrib.cudnn_rnn"),
}
register(NameTable("contrib.cudnn_rnn", moved("", ".layers", _CONSTANTS), _MODULES))
