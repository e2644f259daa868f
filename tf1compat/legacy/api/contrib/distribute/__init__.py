"""`tf.contrib.distribute`, which became `tf.distribute`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature

_NAMES = {
    "AllReduceCrossDeviceOps": "tensorflow.python.distribute.cross_device_ops:AllReduceCrossDeviceOps",
    "AllReduceCrossTowerOps": "tf.contrib.distribute.AllReduceCrossDeviceOps",
    "DistributionStrategy": "tf.distribute.Strategy",
    "MirroredStrategy": ".strategies:MirroredStrategy",
    **moved("", "tf.distribute", "get_distribution_strategy=get_strategy has_distribution_strategy=has_strategy"),
}
_MODULES = {
    "": ["tf.distribute"],
    **submodules("python", "mirrored_strategy one_device_strategy", "tf.contrib.distribute"),
}
# Small gradients are no longer packed apart from the others, which changes no result.
_PACKING = "agg_small_grads_max_bytes agg_small_grads_max_group"
_WRAPPERS = {"AllReduceCrossDeviceOps": OldSignature(f"_ _ {_PACKING}", ignored=_PACKING)}
register(NameTable("contrib.distribute", _NAMES, _MODULES, _WRAPPERS))
