"""`tf.layers` and `tf.nn.rnn_cell`, from tf-keras."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable
from tf1compat.versions import Change

_API = "tf_keras.api._v1.keras.__internal__.legacy"
_LAYERS = "tf_keras.src.legacy_tf_layers"
_CELLS = "tf_keras.src.layers.rnn"
_WRAPPERS = ("EmbeddingWrapper", "InputProjectionWrapper", "OutputProjectionWrapper")


def _early(before: Change, *cells: str) -> NameTable:
    modules = ("nn.rnn_cell", "python.ops.rnn_cell", "contrib.rnn", "contrib.rnn.python.ops.core_rnn_cell")
    names = {f"{module}.{cell}": f".layers.early_cells:{cell}" for module in modules for cell in cells}
    return NameTable(names=names, before=before)


register(
    NameTable(
        on_first_use=".layers.cell_sharing:prepare",
        modules={
            "layers": [f"{_API}.layers"],
            "python.layers.layers": ["tf.layers"],
            **{
                f"python.layers.{name}": [f"{_LAYERS}.{name}"]
                for name in ("base", "convolutional", "core", "normalization", "pooling")
            },
            "nn.rnn_cell": [f"{_API}.rnn_cell"],
            "python.ops.rnn_cell_impl": ["tf.nn.rnn_cell"],
            "python.ops.rnn_cell": ["tf.python.ops.rnn_cell_impl"],
        },
        names={
            "python.layers.base.InputSpec": "tf.layers.InputSpec",
            "python.ops.rnn_cell_impl.LayerRNNCell": f"{_CELLS}.legacy_cells:LayerRNNCell",
            "python.ops.rnn_cell_impl.assert_like_rnncell": f"{_CELLS}.legacy_cell_wrappers:assert_like_rnncell",
        },
    ),
    # Gone before 1.15.
    NameTable(
        names={
            "layers.Input": "tf.keras.Input",
            "nn.rnn_cell.sigmoid": "tf.sigmoid",
            "nn.rnn_cell.tanh": "tf.tanh",
            **{f"nn.rnn_cell.{name}": f"tf.contrib.rnn.python.ops.core_rnn_cell.{name}" for name in _WRAPPERS},
            **{
                f"{module}.{name}": f".api.contrib.rnn.linear:{name}"
                for module in ("nn.rnn_cell", "python.ops.rnn_cell", "python.ops.rnn_cell_impl")
                for name in ("_linear", "_Linear")
            },
        },
        on_tf1=True,
    ),
    _early(
        changes.CELLS_ARE_LAYERS, "BasicLSTMCell", "BasicRNNCell", "GRUCell", "LSTMCell", "MultiRNNCell", *_WRAPPERS
    ),
    _early(changes.DROPOUT_WRAPPER_VARIATIONAL, "DropoutWrapper"),
)
