"""The recurrent layers of `tf.keras`, their cells, and TimeDistributed."""

import contextlib
from typing import Any, ContextManager, Optional, Sequence, Tuple

from tf1compat import patching
from tf1compat._tf import tf
from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import GRUCell, LSTMCell, backend, base_rnn, layers, stacked_rnn_cells
from tf1compat.aliases import Cell, Function, Layer, Nested, State, Step, Tensor
from tf1compat.legacy.api.keras import restore_order
from tf1compat.proxies import overlay
from tf1compat.signatures import OldSignature

restore_order(layers.LSTM.__init__, layers.GRU.__init__, adding=("implementation", "return_sequences"))
restore_order(layers.LSTMCell.__init__, adding=("implementation", "kwargs"))
restore_order(layers.GRUCell.__init__, adding=("implementation", "reset_after"))
restore_order(layers.ConvLSTM2D.__init__, without="return_state")
# The cells of a stack followed the learning phase.
wraps_calls(layers.StackedRNNCells.call)(OldSignature(ignored="training"))


def _scope_of_cell(name: str) -> ContextManager:
    """Keep the variables of a recurrent layer in lstm/kernel, not in lstm/lstm_cell/kernel."""
    return contextlib.nullcontext() if is_tf1() else backend.name_scope(name)


def _is_called_as_layer(cell: object) -> bool:
    """Have a recurrent layer go straight to its cell's `call`. tf-keras does so for a cell that is not callable."""
    return callable(cell) and not is_tf1()


def _loop_of_layer(*args: Any, input_length: object = None, **kwargs: Any) -> object:
    """Run a recurrent layer's loop. The layer gave no `input_length`, which would have limited the iterations."""
    return backend.rnn(*args, input_length=None if is_tf1() else input_length, **kwargs)


_WHEN = "TF1 behaviour is on"
_old_backend = overlay(backend, name_scope=_scope_of_cell, rnn=_loop_of_layer)
for _module in (base_rnn, stacked_rnn_cells):
    patching.patch(_module, "backend", _old_backend, when=_WHEN, why="A cell had no scope, and its loop no limit.")
    patching.patch(_module, "callable", _is_called_as_layer, when=_WHEN, why="A layer ran its cell's `call` directly.")


@replaces(layers.RNN._process_inputs)
def prefer_given_state(
    layer: layers.RNN, inputs: Nested, initial_state: State, constants: Nested
) -> Tuple[Nested, State, Nested]:
    """Start a stateful layer from a given state at every batch. tf-keras does so only while its own is zero."""
    if not layer.stateful:
        return NotImplemented
    if isinstance(inputs, list):
        states_end = len(inputs) - (layer._num_constants or 0)
        inputs, initial_state, constants = inputs[0], inputs[1:states_end], inputs[states_end:] or constants
    return inputs, initial_state or layer.states, constants


@wraps_calls(LSTMCell.__init__)
@wraps_calls(GRUCell.__init__)
def keep_implementation(original: Function, cell: Cell, *args: Any, **kwargs: Any) -> None:
    """Keep the second implementation under recurrent dropout, where tf-keras goes back to the first."""
    original(cell, *args, **kwargs)
    cell.implementation = kwargs.get("implementation", cell.implementation)


def _dropped(values: Tensor, rate: float, masks: Sequence[Tensor]) -> Tensor:
    return values * masks[0] if 0 < rate < 1 else values


@replaces(LSTMCell.call)
def lstm_with_one_mask(cell: LSTMCell, inputs: Tensor, states: State, training: object = None) -> Step:
    """Take a step of the second implementation, in which all gates share their dropout masks."""
    if cell.implementation == 1:
        return NotImplemented
    output, memory = states[0], states[1]
    input_masks = cell.get_dropout_mask_for_cell(inputs, training, count=4)
    output_masks = cell.get_recurrent_dropout_mask_for_cell(output, training, count=4)
    logits = backend.dot(_dropped(inputs, cell.dropout, input_masks), cell.kernel)
    logits += backend.dot(_dropped(output, cell.recurrent_dropout, output_masks), cell.recurrent_kernel)
    if cell.use_bias:
        logits = backend.bias_add(logits, cell.bias)
    memory, output_gate = cell._compute_carry_and_output_fused(tf.split(logits, 4, axis=1), memory)
    output = output_gate * cell.activation(memory)
    return output, [output, memory]


@replaces(GRUCell.call)
def gru_with_one_mask(cell: GRUCell, inputs: Tensor, states: State, training: object = None) -> Step:
    """Take a step of the second implementation. Its dropout reaches the state that is carried over too."""
    if cell.implementation == 1:
        return NotImplemented
    state, units = states[0], cell.units
    update, reset, candidate = slice(units), slice(units, 2 * units), slice(2 * units, None)
    input_masks = cell.get_dropout_mask_for_cell(inputs, training, count=3)
    state_masks = cell.get_recurrent_dropout_mask_for_cell(state, training, count=3)
    input_bias, state_bias = tf.unstack(cell.bias) if cell.use_bias and cell.reset_after else (cell.bias, None)

    def project(values: Tensor, kernel: Tensor, bias: Optional[Tensor]) -> Tensor:
        product = backend.dot(values, kernel)
        return product if bias is None else backend.bias_add(product, bias)

    from_input = project(_dropped(inputs, cell.dropout, input_masks), cell.kernel, input_bias)
    input_update, input_reset, input_candidate = (from_input[:, part] for part in (update, reset, candidate))
    state = _dropped(state, cell.recurrent_dropout, state_masks)
    kernel = cell.recurrent_kernel
    from_state = project(state, kernel if cell.reset_after else kernel[:, : 2 * units], state_bias)
    state_update, state_reset = from_state[:, update], from_state[:, reset]
    keep = cell.recurrent_activation(input_update + state_update)
    read = cell.recurrent_activation(input_reset + state_reset)
    past = read * from_state[:, candidate] if cell.reset_after else backend.dot(read * state, kernel[:, candidate])
    proposal = cell.activation(input_candidate + past)
    state = keep * state + (1 - keep) * proposal
    return state, [state]


@wraps_calls(layers.TimeDistributed.call)
def loop_without_mask(
    original: Function, layer: Layer, inputs: Tensor, training: object = None, mask: object = None
) -> Tensor:
    """Compute masked steps like any other. Where tf-keras loops over the steps, it repeats the last output."""
    loops = tf.is_tensor(inputs) and backend.int_shape(inputs)[0] and not layer._always_use_reshape
    return original(layer, inputs, training, None if loops else mask)
