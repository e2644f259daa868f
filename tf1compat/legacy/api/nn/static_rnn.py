"""`tf.nn.rnn` and the other unrolled RNNs of 0.x, whose variable scopes were "RNN", "BiRNN", "FW" and "BW"."""

from typing import List, Optional, Sequence, Tuple

from tf1compat._tf import tf, v1
from tf1compat.aliases import Cell, DType, Nested, Scope, State, TensorLike
from tf1compat.legacy.ambiguity import only_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides


@provides("nn.rnn", "python.ops.rnn.rnn", on_tf1=True)
@only_0x
def rnn(
    cell: Cell,
    inputs: Sequence[Nested],
    initial_state: State = None,
    dtype: Optional[DType] = None,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Tuple[List[Nested], Nested]:
    return tf1.nn.static_rnn(cell, inputs, initial_state, dtype, sequence_length, scope or "RNN")


@provides("nn.state_saving_rnn", "python.ops.rnn.state_saving_rnn", on_tf1=True)
@only_0x
def state_saving_rnn(
    cell: Cell,
    inputs: Sequence[Nested],
    state_saver: object,
    state_name: Nested,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Tuple[List[Nested], Nested]:
    return tf1.nn.static_state_saving_rnn(cell, inputs, state_saver, state_name, sequence_length, scope or "RNN")


@provides("nn.bidirectional_rnn", "python.ops.rnn.bidirectional_rnn", on_tf1=True)
@only_0x
def bidirectional_rnn(
    cell_fw: Cell,
    cell_bw: Cell,
    inputs: Sequence[Nested],
    initial_state_fw: State = None,
    initial_state_bw: State = None,
    dtype: Optional[DType] = None,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Tuple[List[Nested], Nested, Nested]:
    with tf1.variable_scope(scope or "BiRNN"):
        forward, state_fw = rnn(cell_fw, inputs, initial_state_fw, dtype, sequence_length, "FW")
        reversed_inputs = _reversed_steps(inputs, sequence_length)
        backward, state_bw = rnn(cell_bw, reversed_inputs, initial_state_bw, dtype, sequence_length, "BW")
    backward = _reversed_steps(backward, sequence_length)
    return tf.nest.map_structure(lambda *pair: tf1.concat(list(pair), 1), forward, backward), state_fw, state_bw


def _reversed_steps(steps: Sequence[Nested], lengths: Optional[TensorLike]) -> List[Nested]:
    """Return the steps in reverse, with each example's padding still at the end. A step can be a nested structure."""
    if lengths is None:
        return list(steps)[::-1]
    stacked = tf.nest.map_structure(lambda *parts: v1.reverse_sequence(tf1.stack(parts), lengths, 0, 1), *steps)
    columns = [tf1.unstack(tensor) for tensor in tf.nest.flatten(stacked)]
    return [tf.nest.pack_sequence_as(steps[0], row) for row in zip(*columns)]
