"""`tf.estimator`, from tensorflow-estimator, and the parts of `tf.contrib` around it."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_ESTIMATOR = "tensorflow_estimator.python.estimator"
_EXTRAS = [".estimator.extenders", ".estimator.heads"]
_TPU = "tensorflow.python.tpu"

register(
    NameTable(
        on_import="tf1compat._tf.v2.estimator:bridge_if_broken",
        on_first_use="tf1compat._tf.v2.estimator:bridge",
        modules={
            "estimator": ["tensorflow_estimator._api.v1.estimator"],
            "keras.estimator": ["tf_keras.api._v1.keras.estimator"],
            "python.estimator": [_ESTIMATOR],
            "contrib.estimator": [*_EXTRAS, "tf.estimator.experimental"],
            "contrib.estimator.python.estimator.extenders": ["tf.contrib.estimator"],
            "contrib.estimator.python.estimator.head": [".estimator.heads"],
            "contrib.estimator.python.estimator.replicate_model_fn": [".estimator.extenders"],
            "contrib.tpu": ["tf.estimator.tpu", "tf.tpu", f"{_TPU}.ops.tpu_ops"],
            "contrib.tpu.python.tpu": [f"{_ESTIMATOR}.tpu", _TPU],
            "contrib.tpu.python.tpu.tpu": ["tf.tpu", f"{_TPU}.tpu", f"{_TPU}.tpu_replication"],
            "contrib.tpu.python.ops.tpu_ops": [f"{_TPU}.ops.tpu_ops"],
        },
        names={
            "python.estimator.keras": f"{_ESTIMATOR}.keras_lib",
            "contrib.estimator.add_metrics": "tf.estimator.add_metrics",
            "contrib.estimator.DNNEstimator": "tf.estimator.DNNEstimator",
            "contrib.estimator.LinearEstimator": "tf.estimator.LinearEstimator",
            "contrib.estimator.DNNLinearCombinedEstimator": "tf.estimator.DNNLinearCombinedEstimator",
            "contrib.estimator.SavedModelEstimator": f"{_ESTIMATOR}.canned.saved_model_estimator:SavedModelEstimator",
            "contrib.estimator.read_eval_metrics": f"{_ESTIMATOR}.early_stopping:read_eval_metrics",
            "contrib.estimator.build_supervised_input_receiver_fn_from_input_fn": (
                f"{_ESTIMATOR}.export.export:build_supervised_input_receiver_fn_from_input_fn"
            ),
            "contrib.tpu.export_estimator_savedmodel": f"{_ESTIMATOR}.tpu.tpu_estimator:export_estimator_savedmodel",
            "contrib.tpu.AsyncCheckpointSaverHook": "tf.train.CheckpointSaverHook",
            "contrib.tpu.DeviceAssignment": f"{_TPU}.device_assignment:DeviceAssignment",
            "contrib.tpu.device_assignment": f"{_TPU}.device_assignment:device_assignment",
            "contrib.tpu.InfeedQueue": f"{_TPU}.tpu_feed:InfeedQueue",
            "contrib.tpu.Topology": f"{_TPU}.topology:Topology",
            "contrib.tpu.repeat": f"{_TPU}.training_loop:repeat",
            "contrib.tpu.while_loop": f"{_TPU}.training_loop:while_loop",
        },
    ),
    NameTable(
        modules={
            "contrib.cluster_resolver": ["tf.distribute.cluster_resolver"],
            "contrib.predictor": [".estimator.predictor"],
            "contrib.predictor.predictor_factories": [".estimator.predictor"],
        },
        names={
            "contrib.cluster_resolver.UnionClusterResolver": "tf.distribute.cluster_resolver.UnionResolver",
            "contrib.cluster_resolver.GceClusterResolver": "tf.distribute.cluster_resolver.GCEClusterResolver",
        },
    ),
)
