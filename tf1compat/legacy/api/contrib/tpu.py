"""`tf.contrib.tpu`, which lives on in `tf.tpu` and `tf.estimator.tpu`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_TPU = "tensorflow.python.tpu"
_ESTIMATOR_TPU = "tensorflow_estimator.python.estimator.tpu"

register(
    NameTable(
        under="contrib.tpu",
        on_first_use="..estimator:bridge.attach",
        modules={
            "": ["tf.estimator.tpu", "tf.tpu", f"{_TPU}.ops.tpu_ops"],
            "python.ops.tpu_ops": [f"{_TPU}.ops.tpu_ops"],
            "python.tpu": [_ESTIMATOR_TPU, _TPU],
            "python.tpu.async_checkpoint": ["tf.contrib.tpu"],
            "python.tpu.tpu": ["tf.tpu", f"{_TPU}.tpu", f"{_TPU}.tpu_replication"],
        },
        names={
            "AsyncCheckpointSaverHook": "tf.train.CheckpointSaverHook",
            **moved("", f"{_ESTIMATOR_TPU}.tpu_estimator", "export_estimator_savedmodel"),
            **moved("", f"{_TPU}.device_assignment", "DeviceAssignment device_assignment"),
            **moved("", f"{_TPU}.topology", "Topology"),
            **moved("", f"{_TPU}.tpu_feed", "InfeedQueue"),
            **moved("", f"{_TPU}.training_loop", "repeat while_loop"),
        },
    ),
    # Gone before 1.15.
    NameTable(modules={"contrib.tpu.proto": ["tensorflow.core.protobuf.tpu"]}, on_tf1=True),
)
