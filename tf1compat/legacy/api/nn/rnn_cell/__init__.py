"""`tf.nn.rnn_cell`: the cells of tf-keras, or ours for the releases in which a cell was not yet a layer."""

from tf1compat import changes
from tf1compat.legacy.registry import import_after, register
from tf1compat.name_tables import NameTable, moved

_RNN = "tf_keras.src.layers.rnn"
_LINEAR = "...contrib.rnn.linear"
_WRAPPERS = "EmbeddingWrapper InputProjectionWrapper OutputProjectionWrapper"
_CELLS = "BasicLSTMCell BasicRNNCell GRUCell LSTMCell MultiRNNCell"

import_after("tf_keras", ".layer_cells")
register(
    NameTable(
        on_first_use="...keras:repair",
        modules={
            "nn.rnn_cell": ["tf_keras.api._v1.keras.__internal__.legacy.rnn_cell"],
            "python.ops.rnn_cell_impl": ["tf.nn.rnn_cell"],
            "python.ops.rnn_cell": ["tf.python.ops.rnn_cell_impl"],
        },
        names={
            "python.ops.rnn_cell_impl.LayerRNNCell": f"{_RNN}.legacy_cells:LayerRNNCell",
            "python.ops.rnn_cell_impl.assert_like_rnncell": f"{_RNN}.legacy_cell_wrappers:assert_like_rnncell",
        },
    ),
    # Gone before 1.15.
    NameTable(
        names={
            **moved("nn.rnn_cell", "tf", "sigmoid tanh"),
            **moved("nn.rnn_cell", "tf.contrib.rnn.python.ops.core_rnn_cell", _WRAPPERS),
            **moved("nn.rnn_cell", _LINEAR, "_linear _Linear"),
            **moved("python.ops.rnn_cell", _LINEAR, "_linear _Linear"),
            **moved("python.ops.rnn_cell_impl", _LINEAR, "_linear _Linear"),
        },
        on_tf1=True,
    ),
)
for _module in ("nn.rnn_cell", "python.ops.rnn_cell", "contrib.rnn", "contrib.rnn.python.ops.core_rnn_cell"):
    register(
        NameTable(names=moved(_module, ".scoped_cells", f"{_CELLS} {_WRAPPERS}"), before=changes.CELLS_ARE_LAYERS),
        NameTable(names=moved(_module, ".scoped_cells", "DropoutWrapper"), before=changes.DROPOUT_WRAPPER_VARIATIONAL),
    )
