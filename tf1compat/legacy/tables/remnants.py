"""Small corners of `tf.contrib`, and the deep paths by which research code reaches names that live on."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_PYTHON = "tensorflow.python"
_OPS = "contrib.framework.python.ops"

register(
    NameTable(
        modules={
            "contrib.all_reduce": [f"{_PYTHON}.distribute.v1.all_reduce"],
            "contrib.all_reduce.python.all_reduce": ["tf.contrib.all_reduce"],
            "contrib.cluster_resolver.python.training": ["tf.contrib.cluster_resolver"],
            "contrib.cluster_resolver.python.training.tpu_cluster_resolver": ["tf.contrib.cluster_resolver"],
            **{
                f"contrib.estimator.python.estimator.{module}": ["tf.contrib.estimator"]
                for module in ("dnn", "dnn_linear_combined", "early_stopping", "export", "hooks", "linear")
            },
            "contrib.factorization.python.ops.kmeans": ["tf.contrib.factorization"],
            f"{_OPS}.audio_ops": [f"{_PYTHON}.ops.gen_audio_ops"],
            f"{_OPS}.checkpoint_ops": ["tf.contrib.framework"],
            f"{_OPS}.sort_ops": [f"{_PYTHON}.ops.sort_ops"],
            "contrib.tfprof.tfprof_logger": [f"{_PYTHON}.profiler.tfprof_logger"],
            "contrib.tpu.python.tpu.async_checkpoint": ["tf.contrib.tpu"],
        },
    ),
    # Gone before 1.15.
    NameTable(
        modules={
            "contrib.gan.eval": [".api.contrib.gan.classifier_metrics"],
            "contrib.gan.eval.classifier_metrics": [".api.contrib.gan.classifier_metrics"],
            **{
                f"contrib.gan.python.eval.python.{module}": [".api.contrib.gan.classifier_metrics"]
                for module in ("classifier_metrics", "classifier_metrics_impl")
            },
            "contrib.linalg": ["tf.linalg"],
            "contrib.tfprof.python.tools.tfprof.model_analyzer": ["tf.contrib.tfprof.model_analyzer"],
            "contrib.tfprof.python.tools.tfprof.tfprof_logger": [f"{_PYTHON}.profiler.tfprof_logger"],
            "contrib.tpu.proto": ["tensorflow.core.protobuf.tpu"],
        },
        names={
            "contrib.linalg.LinearOperatorTriL": "tf.linalg.LinearOperatorLowerTriangular",
            "python.layers.base._Layer": "tf.layers.Layer",
            "tools.tfprof.tfprof_log_pb2.OpLog": "tensorflow.core.profiler.tfprof_log_pb2:OpLogProto",
        },
        on_tf1=True,
    ),
)
