"""`tf.contrib.framework`, most of which lives on in tf-slim or in TensorFlow."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved
from tf1compat.signatures import OldSignature

_PYTHON = "tensorflow.python"
_OPS = [".functions", "tf_slim.ops.arg_scope", "tf_slim.ops.variables", "tf_slim.ops.framework_ops"]
_CHECKPOINT_READERS = "init_from_checkpoint list_variables load_checkpoint load_variable"
_IN_TENSORFLOW = {
    **moved("", "tf.train", _CHECKPOINT_READERS),
    **moved("", "tf", "argsort sort is_tensor CriticalSection TensorSpec"),
    **moved("", "tf", "assert_same_float_dtype assert_scalar convert_to_tensor_or_sparse_tensor"),
    **moved("", f"{_PYTHON}.framework.ops", "prepend_name_scope strip_name_scope"),
    **moved("", f"{_PYTHON}.framework.smart_cond", "smart_case smart_cond smart_constant_value"),
    **moved("", f"{_PYTHON}.framework.tensor_spec", "BoundedTensorSpec"),
    **moved("", f"{_PYTHON}.ops.data_flow_ops", "RecordInput"),
    **moved("", f"{_PYTHON}.ops.init_ops", "convolutional_delta_orthogonal convolutional_orthogonal_1d"),
    **moved("", f"{_PYTHON}.ops.init_ops", "convolutional_orthogonal_2d convolutional_orthogonal_3d"),
    **moved("", f"{_PYTHON}.util.deprecation", "deprecated deprecated_arg_values deprecated_args"),
    "load_and_remap_matrix_initializer": f"{_PYTHON}.training.checkpoint_ops:_load_and_remap_matrix_initializer",
    "load_embedding_initializer": f"{_PYTHON}.training.checkpoint_ops:_load_embedding_initializer",
}
_OLD_KEYWORDS = OldSignature(renamed=dict.fromkeys(["checkpoint_dir", "filepattern"], "ckpt_dir_or_file"))
_WRAPPERS = dict.fromkeys(_CHECKPOINT_READERS.split(), _OLD_KEYWORDS)

register(
    NameTable(
        under="contrib.framework",
        on_first_use="..slim.repairs",
        modules={
            "": _OPS,
            "python.framework": [".functions"],
            "python.framework.checkpoint_utils": ["tf.contrib.framework"],
            "python.framework.graph_util": [".functions"],
            "python.framework.tensor_util": ["tf.contrib.framework"],
            "python.ops": _OPS,
            "python.ops.arg_scope": ["tf_slim.ops.arg_scope"],
            "python.ops.checkpoint_ops": ["tf.contrib.framework"],
            "python.ops.ops": ["tf_slim.ops.framework_ops"],
            "python.ops.prettyprint_ops": [".functions"],
            "python.ops.variables": ["tf_slim.ops.variables"],
        },
        # This name is the function, though `from ...arg_scope import` finds the module.
        names={"python.ops.arg_scope": "tf_slim.ops.arg_scope:arg_scope"},
    ),
    NameTable(
        under="contrib.framework",
        modules={
            "python.ops.audio_ops": [f"{_PYTHON}.ops.gen_audio_ops"],
            "python.ops.sort_ops": [f"{_PYTHON}.ops.sort_ops"],
        },
        names={**_IN_TENSORFLOW, "nest": "tf.python.util.nest"},
        wrappers=_WRAPPERS,
    ),
    NameTable(under="contrib.framework.python.framework", names=_IN_TENSORFLOW, wrappers=_WRAPPERS),
)
