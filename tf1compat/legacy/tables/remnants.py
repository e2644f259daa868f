"""Small corners of `tf.contrib`, and the deep paths by which research code reaches names that live on."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_PYTHON = "tensorflow.python"
_OPS = "contrib.framework.python.ops"

register(
    NameTable(
        modules={
            "contrib.cluster_resolver.python.training": ["tf.contrib.cluster_resolver"],
            "contrib.cluster_resolver.python.training.tpu_cluster_resolver": ["tf.contrib.cluster_resolver"],
            **{
                f"contrib.estimator.python.estimator.{module}": ["tf.contrib.estimator"]
                for module in ("dnn", "dnn_linear_combined", "early_stopping", "export", "hooks", "linear")
            },
            f"{_OPS}.audio_ops": [f"{_PYTHON}.ops.gen_audio_ops"],
            f"{_OPS}.checkpoint_ops": ["tf.contrib.framework"],
            f"{_OPS}.sort_ops": [f"{_PYTHON}.ops.sort_ops"],
            "contrib.tpu.python.tpu.async_checkpoint": ["tf.contrib.tpu"],
        }
    ),
    # Gone before 1.15.
    NameTable(
        modules={"contrib.tpu.proto": ["tensorflow.core.protobuf.tpu"]},
        names={"python.layers.base._Layer": "tf.layers.Layer"},
        on_tf1=True,
    ),
)
