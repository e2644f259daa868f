"""The cells of `tf.nn.rnn_cell`, which tf-keras holds. This module is loaded when tf-keras is."""

import contextlib
import functools
from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.graph_state import is_building_loop
from tf1compat._tf.swapping import before_call, wraps_calls
from tf1compat._tf.v2 import old_keras
from tf1compat.legacy.api.nn.dropout import keeping
from tf1compat.legacy.seeds.op_counts import counted_later, lose_count

before_call(old_keras.cells.RNNCell.__init__, functools.partial(lose_count, "RNN cells"), changes.CELLS_ARE_LAYERS)


@wraps_calls(old_keras.cells.LayerRNNCell.__call__, before=changes.CELLS_BUILD_FIRST)
def call_cell(original: Callable, cell: Any, *args: Any, **kwargs: Any) -> Any:
    """Seed a GRU's candidate weights as if they were made after the ops of its gates, as they were."""
    if not isinstance(cell, old_keras.cells.GRUCell) or cell.built:
        return original(cell, *args, **kwargs)
    # From the concat to the product with the reset gate. In a loop, the gates' kernel and bias each took an Enter.
    gate_ops = 11 if is_building_loop(v1.get_default_graph()) else 9

    def create(make_variable: Callable, **options: Any) -> tf.Variable:
        is_candidate = "candidate" in options["name"].split("/")[-2:]
        with counted_later(-gate_ops if is_candidate else 0):
            return make_variable(**options)

    with v1.variable_creator_scope(create):
        return original(cell, *args, **kwargs)


@wraps_calls(old_keras.cells.LSTMCell.build, before=changes.CELLS_BUILD_FIRST)
def build_lstm(original: Callable, cell: Any, *args: Any) -> None:
    """The weights of peepholes and of the projection were made between the ops of the first step."""
    original(cell, *args)
    if len(cell.weights) > 2:
        lose_count("LSTMCell with peepholes or a projection")


@wraps_calls(old_keras.wrapper_dropout, before=changes.DROPOUT_RATE)
def wrapper_dropout(
    original: Callable, wrapper: Any, values: Any, salt: str, noise: Any, keep_prob: Any, *args: Any
) -> Any:
    with keeping(keep_prob) if tf.is_tensor(keep_prob) else contextlib.nullcontext():
        return original(wrapper, values, salt, noise, keep_prob, *args)
