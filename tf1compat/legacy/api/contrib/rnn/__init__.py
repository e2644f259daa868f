"""`tf.contrib.rnn`: `tf.nn.rnn_cell`, and the cells that it lacks with the variable names of their checkpoints."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_NAMES = {
    **moved("", "tf.nn", "static_rnn static_bidirectional_rnn static_state_saving_rnn"),
    "LayerRNNCell": "tf.python.ops.rnn_cell_impl.LayerRNNCell",
    "best_effort_input_batch_size": "tensorflow.python.ops.rnn:_best_effort_input_batch_size",
    "transpose_batch_time": "tensorflow.python.ops.rnn:_transpose_batch_time",
}
_CELLS = [".grid", ".ugrnn_sru_indy", ".lstm_variants", ".normalized", ".wrappers", ".linear"]
_MODULES = {
    "": ["tf.nn.rnn_cell", *_CELLS, ".block_cells", ".fused", ".stacks"],
    "rnn_cell": ["tf.nn.rnn_cell"],
    **submodules("", "core_rnn_cell python.ops.core_rnn_cell_impl", "tf.contrib.rnn.python.ops.core_rnn_cell"),
    "python.ops.core_rnn": ["tf.python.ops.rnn"],
    "python.ops.core_rnn_cell": [".linear", ".wrappers", "tf.python.ops.rnn_cell_impl"],
    "python.ops.fused_rnn_cell": [".fused"],
    "python.ops.gru_ops": [".block_cells"],
    "python.ops.lstm_ops": [".block_cells", ".fused"],
    "python.ops.rnn": [".stacks"],
    "python.ops.rnn_cell": _CELLS,
}
register(NameTable("contrib.rnn", _NAMES, _MODULES))
