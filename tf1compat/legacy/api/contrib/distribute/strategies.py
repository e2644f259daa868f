"""The strategies whose arguments differ from those in `tf.distribute`."""

from typing import Any, Optional, Sequence

from tf1compat.legacy.namespace import tf1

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
