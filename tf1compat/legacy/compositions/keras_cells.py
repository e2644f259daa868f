"""The cells of `tf.nn.rnn_cell`, which tf-keras holds. This module is loaded when tf-keras is."""

import contextlib
import functools
from typing import Any, Callable

from tf1compat._tf import tf
from tf1compat._tf.v2 import old_keras
from tf1compat._tf.v2.rerouting import precedes, surrounds
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.sampling import keeping
from tf1compat.legacy.compositions.seeds import lose_count

precedes(old_keras.cells.RNNCell.__init__, functools.partial(lose_count, "RNN cells"), changes.CELLS_ARE_LAYERS)
precedes(old_keras.cells.GRUCell.build, functools.partial(lose_count, "GRUCell"), changes.CELLS_BUILD_FIRST)


@surrounds(old_keras.cells.LSTMCell.build, before=changes.CELLS_BUILD_FIRST)
def build_lstm(stock: Callable, cell: Any, *args: Any) -> None:
    """The weights of peepholes and of the projection were made between the ops of the first step."""
    stock(cell, *args)
    if len(cell.weights) > 2:
        lose_count("LSTMCell with peepholes or a projection")


@surrounds(old_keras.wrapper_dropout, before=changes.DROPOUT_RATE)
def wrapper_dropout(
    stock: Callable, wrapper: Any, values: Any, salt: str, noise: Any, keep_prob: Any, *args: Any
) -> Any:
    with keeping(keep_prob) if tf.is_tensor(keep_prob) else contextlib.nullcontext():
        return stock(wrapper, values, salt, noise, keep_prob, *args)
