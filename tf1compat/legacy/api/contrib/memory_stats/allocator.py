"""Ops that report the memory in use on a device."""

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Tensor
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt


def _memory(field: str, name: str) -> Tensor:
    """Return a statistic of the GPU that the op is placed on, else of the first GPU, else of the CPU."""
    placed = tf1.DeviceSpec.from_string(tf1.no_op().device if not tf1.executing_eagerly() else "")
    device = f"GPU:{placed.device_index or 0}" if tf.config.list_physical_devices("GPU") else "CPU:0"
    with tf1.device("/cpu:0"):
        value = tf1.py_func(
            lambda: np.int64(tf.config.experimental.get_memory_info(device)[field]), [], tf1.int64, name=name
        )
    value.set_shape([])
    count_unbuilt(-1)  # The no_op.
    return value


def BytesInUse() -> Tensor:
    return _memory("current", "BytesInUse")


def MaxBytesInUse() -> Tensor:
    return _memory("peak", "MaxBytesInUse")
