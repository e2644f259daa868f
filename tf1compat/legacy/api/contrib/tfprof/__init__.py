"""`tf.contrib.tfprof`, the forerunner of `tf.profiler`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_LOGGER = ["tensorflow.python.profiler.tfprof_logger"]
_MODULES_0X = {"model_analyzer": ["tf.contrib.tfprof.model_analyzer"], "tfprof_logger": _LOGGER}
_OP_LOG = {"tools.tfprof.tfprof_log_pb2.OpLog": "tensorflow.core.profiler.tfprof_log_pb2:OpLogProto"}
register(
    NameTable("contrib.tfprof", modules={"model_analyzer": [".model_analyzer"], "tfprof_logger": _LOGGER}),
    NameTable("contrib.tfprof.python.tools.tfprof", modules=_MODULES_0X, on_tf1=True),
    NameTable(names=_OP_LOG, on_tf1=True),
)
