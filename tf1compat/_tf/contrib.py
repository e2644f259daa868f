"""The private functions of TensorFlow that the code of `tf.contrib` uses."""

from typing import Any, NamedTuple

from tf1compat._tf import autograph, v1  # noqa: F401  Keras would otherwise convert the `call` of each cell.
from tf1compat._tf.gradient_registry import op_def
from tf1compat._tf.graph_state import is_building_loop
from tf1compat._tf.private import require
from tf1compat.aliases import DType, Optimizer, Tensor

assert_like_rnncell = require("RNN cells", ".ops.rnn_cell_impl:assert_like_rnncell")
zero_state_tensors = require("RNN cells", ".ops.rnn_cell_impl:_zero_state_tensors")
transpose_batch_time = require("RNN cells", ".ops.rnn:_transpose_batch_time")

as_tensor_list = require("Bucketing", ".training.input:_as_tensor_list")
as_original_type = require("Bucketing", ".training.input:_as_original_type")
store_sparse_tensors = require("Bucketing", ".training.input:_store_sparse_tensors")
restore_sparse_tensors = require("Bucketing", ".training.input:_restore_sparse_tensors")

Bijector: Any = require("Distributions", ".ops.distributions.bijector:Bijector")
Identity: Any = require("Distributions", ".ops.distributions.identity_bijector:Identity")
distribution_util = require("Distributions", ".ops.distributions.util")
static_value_as_shape = require("Distributions", ".framework.tensor_util:constant_value_as_shape")
broadcast_matrix_batch_dims = require("Distributions", ".ops.linalg.linear_operator_util:broadcast_matrix_batch_dims")
SaveableObject: Any = require("CudnnLSTM", ".training.saving.saveable_object:SaveableObject")
SaveSpec = require("CudnnLSTM", ".training.saving.saveable_object:SaveSpec")
lookup_ops = require("Lookup tables", ".ops.lookup_ops")
map_structure_up_to = require("assert_element_shape", ".util.nest:map_structure_up_to")
variables_by_name = require("swapping_saver", ".training.saving.saveable_object_util:op_list_to_dict")


def building_while_loop() -> bool:
    return is_building_loop(v1.get_default_graph())


def is_stateful(op_type: str) -> bool:
    return getattr(op_def(op_type), "is_stateful", True)


class AdamState(NamedTuple):
    """What an update of one variable needs from an `AdamOptimizer`, in the order of the kernels' arguments."""

    beta1_power: Tensor
    beta2_power: Tensor
    lr: Tensor
    beta1: Tensor
    beta2: Tensor
    epsilon: Tensor


def adam_state(adam: Optimizer, dtype: DType) -> AdamState:
    values = (*adam._get_beta_accumulators(), adam._lr_t, adam._beta1_t, adam._beta2_t, adam._epsilon_t)
    return AdamState(*(v1.cast(value, dtype.base_dtype) for value in values))


def set_flag(result: Any, name: str, value: bool) -> None:
    """Change a boolean attribute of the op that was just made, given as itself or as its output."""
    getattr(result, "op", result)._set_attr(name, v1.AttrValue(b=value))
