"""`tf.contrib.checkpoint`: what lives on of its trackable objects."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = {
    **moved("", "tf", "CheckpointManager=train.CheckpointManager Checkpointable=contrib.eager.Checkpointable"),
    **moved("", "tensorflow.python.trackable.data_structures", "List Mapping NoDependency"),
}
register(NameTable("contrib.checkpoint", _NAMES))
