"""The parts of `tf.contrib` that live on in tf-slim: layers, slim, framework, losses and metrics."""

from typing import Dict

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable


def _from(home: str, names: str, *modules: str) -> Dict[str, str]:
    return {f"{module}.{name}": f"{home}{name}" for name in names.split() for module in modules}


_LAYERS, _OPS = "contrib.layers.python.layers", "contrib.framework.python.ops"
_FRAMEWORK = "contrib.framework.python.framework"
_ALL_LAYERS = [
    ".layers.encoders",
    ".layers.scaling",
    ".layers.columns",
    ".layers.column_inputs",
    "tf_slim.layers",
    "tf_slim.layers.layers",
]
_ALL_OPS = [".layers.framework", "tf_slim.ops.arg_scope", "tf_slim.ops.variables", "tf_slim.ops.framework_ops"]
_PUBLIC = ("contrib.framework", _FRAMEWORK)
_PRIVATE = "tensorflow.python"

register(
    NameTable(
        on_import="tf1compat._tf.v2.slim:bridge",
        on_first_use="tf1compat._tf.v2.early_slim:restore",
        modules={
            "contrib.layers": _ALL_LAYERS,
            "contrib.layers.feature_column": [".layers.columns"],
            _LAYERS: _ALL_LAYERS,
            f"{_LAYERS}.embedding_ops": [".layers.encoders"],
            f"{_LAYERS}.encoders": [".layers.encoders"],
            f"{_LAYERS}.feature_column": [".layers.columns"],
            f"{_LAYERS}.feature_column_ops": [".layers.column_inputs"],
            "contrib.slim": ["tf_slim", "tf.contrib.layers"],
            "contrib.slim.python.slim": ["tf_slim"],
            "contrib.framework": _ALL_OPS,
            _FRAMEWORK: [".layers.framework"],
            f"{_FRAMEWORK}.tensor_util": ["tf.contrib.framework"],
            f"{_FRAMEWORK}.checkpoint_utils": ["tf.contrib.framework"],
            _OPS: _ALL_OPS,
            f"{_OPS}.arg_scope": ["tf_slim.ops.arg_scope"],
            f"{_OPS}.ops": ["tf_slim.ops.framework_ops"],
            f"{_OPS}.variables": ["tf_slim.ops.variables"],
            "contrib.losses": ["tf_slim.losses"],
            "contrib.losses.python.losses": ["tf_slim.losses"],
            "contrib.losses.python.losses.loss_ops": ["tf_slim.losses.loss_ops"],
            "contrib.losses.python.metric_learning": ["tf_slim.losses.metric_learning"],
            "contrib.losses.python.metric_learning.metric_loss_ops": ["tf_slim.losses.metric_learning"],
            "contrib.metrics": ["tf_slim.metrics"],
            "contrib.metrics.python.metrics": ["tf_slim.metrics"],
            "contrib.metrics.python.ops": ["tf_slim.metrics"],
            "contrib.metrics.python.ops.set_ops": ["tf.sets"],
            "contrib.metrics.python.ops.confusion_matrix_ops": ["tf.contrib.metrics"],
        },
        # This name is the function, though `from ...arg_scope import` finds the module.
        names={f"{_OPS}.arg_scope": "tf_slim.ops.arg_scope:arg_scope"},
    ),
    NameTable(
        names={
            "contrib.losses.sum_of_squares": "tf.contrib.losses.mean_squared_error",
            "contrib.slim.losses": "tf.contrib.losses",
            "contrib.slim.metrics": "tf.contrib.metrics",
            "contrib.framework.nest": "tf.python.util.nest",
            "contrib.slim.scale_gradient": ".layers.scaling:scale_gradient",
            "contrib.slim.zero_initializer": ".layers.framework:zero_initializer",
            "contrib.metrics.confusion_matrix": "tf.confusion_matrix",
            **_from("tf.sets.", "set_difference set_intersection set_size set_union", "contrib.metrics"),
            **_from("tf.", "argsort sort is_tensor CriticalSection TensorSpec", *_PUBLIC),
            **_from("tf.", "assert_same_float_dtype assert_scalar convert_to_tensor_or_sparse_tensor", *_PUBLIC),
            **_from(f"{_PRIVATE}.util.deprecation:", "deprecated deprecated_arg_values deprecated_args", *_PUBLIC),
            **_from(f"{_PRIVATE}.framework.ops:", "prepend_name_scope strip_name_scope", *_PUBLIC),
            **_from(f"{_PRIVATE}.framework.smart_cond:", "smart_case smart_cond smart_constant_value", *_PUBLIC),
            **_from(f"{_PRIVATE}.framework.tensor_spec:", "BoundedTensorSpec", *_PUBLIC),
            **_from(f"{_PRIVATE}.ops.data_flow_ops:", "RecordInput", *_PUBLIC),
            **_from(
                f"{_PRIVATE}.ops.init_ops:",
                "convolutional_delta_orthogonal convolutional_orthogonal_1d convolutional_orthogonal_2d "
                "convolutional_orthogonal_3d",
                *_PUBLIC,
            ),
            **_from(f"{_PRIVATE}.training.checkpoint_ops:_", "load_and_remap_matrix_initializer", *_PUBLIC),
            **_from(f"{_PRIVATE}.training.checkpoint_ops:_", "load_embedding_initializer", *_PUBLIC),
        },
    ),
    NameTable(
        names={"contrib.metrics.confusion_matrix": ".layers.framework:confusion_matrix_0x"},
        before=changes.CONFUSION_LABELS_FIRST,
    ),
)
