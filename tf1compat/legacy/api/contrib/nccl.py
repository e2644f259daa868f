"""`tf.contrib.nccl`, which lives on in TensorFlow's `nccl_ops`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_MODULES = dict.fromkeys(["", "python.ops.nccl_ops"], ("tensorflow.python.ops.nccl_ops",))
register(NameTable("contrib.nccl", modules=_MODULES))
