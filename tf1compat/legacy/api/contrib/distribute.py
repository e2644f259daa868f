"""`tf.contrib.distribute`'s strategy, and the statistics of devices in `tf.contrib.memory_stats`."""

from typing import Any, Optional, Sequence

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Tensor
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt

_Mirrored: Any = tf1.distribute.MirroredStrategy


class MirroredStrategy(_Mirrored):
    """A strategy that also takes a number of GPUs. As in `tf.distribute`, each replica gets a whole batch."""

    def __init__(
        self,
        devices: Optional[Sequence[str]] = None,
        num_gpus: Optional[int] = None,
        num_gpus_per_worker: Optional[int] = None,
        cross_device_ops: Optional["tf1.distribute.CrossDeviceOps"] = None,
        auto_shard_dataset: bool = False,
        cross_tower_ops: Optional["tf1.distribute.CrossDeviceOps"] = None,
    ) -> None:
        count = num_gpus_per_worker if num_gpus is None else num_gpus
        if count is not None:
            if devices is not None:
                raise ValueError("give devices or num_gpus, not both")
            devices = [f"/device:GPU:{i}" for i in range(count)] or ["/device:CPU:0"]
        super().__init__(devices, cross_device_ops or cross_tower_ops)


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
