"""The private functions of TensorFlow on which the `tf.contrib` blocks stand."""

from tf1compat._tf import autograph, v1  # noqa: F401  Keras would otherwise convert the `call` of each cell.
from tf1compat._tf.private import require

assert_like_rnncell = require("RNN cells", "tensorflow.python.ops.rnn_cell_impl:assert_like_rnncell")
zero_state_tensors = require("RNN cells", "tensorflow.python.ops.rnn_cell_impl:_zero_state_tensors")

as_tensor_list = require("Bucketing", "tensorflow.python.training.input:_as_tensor_list")
as_original_type = require("Bucketing", "tensorflow.python.training.input:_as_original_type")
store_sparse_tensors = require("Bucketing", "tensorflow.python.training.input:_store_sparse_tensors")
restore_sparse_tensors = require("Bucketing", "tensorflow.python.training.input:_restore_sparse_tensors")

_enclosing_loop = require("Dynamic decoding", "tensorflow.python.ops.control_flow_util:GetContainingWhileContext")
_op_def = require("CompiledWrapper", "tensorflow.python.framework.op_def_registry:get")


def building_while_loop() -> bool:
    return _enclosing_loop(v1.get_default_graph()._get_control_flow_context()) is not None


def is_stateful(op_type: str) -> bool:
    return _op_def(op_type).is_stateful
