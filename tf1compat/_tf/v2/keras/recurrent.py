"""Recurrent layers and their cells."""

import contextlib
from typing import Any, Callable, ContextManager, List, Optional, Sequence, Tuple

from tf1compat._tf import tf
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.proxies import overlay

_backend = require("tf.keras", "tf_keras.src.backend")
_layers: Any = require("tf.keras", "tf_keras.api._v1.keras:layers")
_LSTMCell: Any = require("tf.keras", "tf_keras.src.layers.rnn.lstm:LSTMCell")
_GRUCell: Any = require("tf.keras", "tf_keras.src.layers.rnn.gru:GRUCell")

Step = Tuple[tf.Tensor, List[tf.Tensor]]


def _scope_of_cell(name: str) -> ContextManager:
    """Keep the variables of a recurrent layer in lstm/kernel, not in lstm/lstm_cell/kernel."""
    return contextlib.nullcontext() if is_tf1() else _backend.name_scope(name)


def _is_called_as_layer(cell: object) -> bool:
    """Have a recurrent layer go straight to its cell's `call`. tf-keras does so for a cell that is not callable."""
    return callable(cell) and not is_tf1()


def _loop_of_layer(*args: object, input_length: object = None, **kwargs: object) -> object:
    """Run a recurrent layer's loop. The layer gave no `input_length`, which would have limited the iterations."""
    return _backend.rnn(*args, input_length=None if is_tf1() else input_length, **kwargs)


for _module in (
    require("tf.keras", "tf_keras.src.layers.rnn.base_rnn"),
    require("tf.keras", "tf_keras.src.layers.rnn.stacked_rnn_cells"),
):
    _module.backend = overlay(_backend, name_scope=_scope_of_cell, rnn=_loop_of_layer)
    _module.callable = _is_called_as_layer


@wraps_calls(_layers.StackedRNNCells.call)
def _stack_ignores_training(
    original: Callable, stack: object, inputs: tf.Tensor, states: object, *args: object, **kwargs: object
) -> Step:
    """Leave the cells of a stack to the learning phase."""
    kwargs.pop("training", None)
    return original(stack, inputs, states, *args, **kwargs)


@replaces(_layers.RNN._process_inputs)
def _prefer_given_state(
    layer: _layers.RNN, inputs: object, initial_state: Optional[Sequence[tf.Tensor]], constants: object
) -> Tuple[object, Sequence[tf.Tensor], object]:
    """Start a stateful layer from a given state at every batch. tf-keras does so only while its own is zero."""
    if not layer.stateful:
        return NotImplemented
    if isinstance(inputs, list):
        states_end = len(inputs) - (layer._num_constants or 0)
        inputs, initial_state, constants = inputs[0], inputs[1:states_end], inputs[states_end:] or constants
    return inputs, initial_state or layer.states, constants


@wraps_calls(_LSTMCell.__init__)
@wraps_calls(_GRUCell.__init__)
def _keep_implementation(original: Callable, cell: _layers.Layer, *args: object, **kwargs: object) -> None:
    """Keep the second implementation under recurrent dropout, where tf-keras goes back to the first."""
    original(cell, *args, **kwargs)
    cell.implementation = kwargs.get("implementation", cell.implementation)


def _dropped(values: tf.Tensor, rate: float, masks: Sequence[tf.Tensor]) -> tf.Tensor:
    return values * masks[0] if 0 < rate < 1 else values


@replaces(_LSTMCell.call)
def _lstm_with_one_mask(
    cell: _LSTMCell, inputs: tf.Tensor, states: Sequence[tf.Tensor], training: object = None
) -> Step:
    """Take a step of the second implementation, in which all gates share their dropout masks."""
    if cell.implementation == 1:
        return NotImplemented
    output, memory = states[0], states[1]
    input_masks = cell.get_dropout_mask_for_cell(inputs, training, count=4)
    output_masks = cell.get_recurrent_dropout_mask_for_cell(output, training, count=4)
    logits = _backend.dot(_dropped(inputs, cell.dropout, input_masks), cell.kernel)
    logits += _backend.dot(_dropped(output, cell.recurrent_dropout, output_masks), cell.recurrent_kernel)
    if cell.use_bias:
        logits = _backend.bias_add(logits, cell.bias)
    memory, output_gate = cell._compute_carry_and_output_fused(tf.split(logits, 4, axis=1), memory)
    output = output_gate * cell.activation(memory)
    return output, [output, memory]


@replaces(_GRUCell.call)
def _gru_with_one_mask(cell: _GRUCell, inputs: tf.Tensor, states: Sequence[tf.Tensor], training: object = None) -> Step:
    """Take a step of the second implementation. Its dropout reaches the state that is carried over too."""
    if cell.implementation == 1:
        return NotImplemented
    state, units = states[0], cell.units
    update, reset, candidate = slice(units), slice(units, 2 * units), slice(2 * units, None)
    input_masks = cell.get_dropout_mask_for_cell(inputs, training, count=3)
    state_masks = cell.get_recurrent_dropout_mask_for_cell(state, training, count=3)
    input_bias, state_bias = tf.unstack(cell.bias) if cell.use_bias and cell.reset_after else (cell.bias, None)

    def project(values: tf.Tensor, kernel: tf.Tensor, bias: Optional[tf.Tensor]) -> tf.Tensor:
        product = _backend.dot(values, kernel)
        return product if bias is None else _backend.bias_add(product, bias)

    given = project(_dropped(inputs, cell.dropout, input_masks), cell.kernel, input_bias)
    given_update, given_reset, given_candidate = (given[:, part] for part in (update, reset, candidate))
    state = _dropped(state, cell.recurrent_dropout, state_masks)
    kernel = cell.recurrent_kernel
    recalled = project(state, kernel if cell.reset_after else kernel[:, : 2 * units], state_bias)
    recalled_update, recalled_reset = recalled[:, update], recalled[:, reset]
    keep = cell.recurrent_activation(given_update + recalled_update)
    read = cell.recurrent_activation(given_reset + recalled_reset)
    past = read * recalled[:, candidate] if cell.reset_after else _backend.dot(read * state, kernel[:, candidate])
    proposal = cell.activation(given_candidate + past)
    state = keep * state + (1 - keep) * proposal
    return state, [state]


@wraps_calls(_layers.TimeDistributed.call)
def _loop_without_mask(
    original: Callable, layer: _layers.TimeDistributed, inputs: tf.Tensor, training: object = None, mask: object = None
) -> tf.Tensor:
    """Compute masked steps like any other. Where tf-keras loops over the steps, it repeats the last output."""
    loops = tf.is_tensor(inputs) and _backend.int_shape(inputs)[0] and not layer._always_use_reshape
    return original(layer, inputs, training, None if loops else mask)
