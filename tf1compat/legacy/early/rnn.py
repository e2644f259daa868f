"""The RNN functions of 0.x, whose variable scopes were "RNN", "BiRNN", "FW" and "BW"."""

from typing import Any, List, Tuple

from tf1compat._tf import tf
from tf1compat.aliases import Function
from tf1compat.legacy.early.ambiguity import only_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.signatures import Wrapper

__all__ = ["bidirectional_rnn", "rnn", "state_saving_rnn"]


@only_0x
def rnn(
    cell: Any, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
) -> Tuple[List[Any], Any]:
    return tf1.nn.static_rnn(cell, inputs, initial_state, dtype, sequence_length, scope or "RNN")


@only_0x
def state_saving_rnn(
    cell: Any, inputs: Any, state_saver: Any, state_name: Any, sequence_length: Any = None, scope: Any = None
) -> Tuple[List[Any], Any]:
    return tf1.nn.static_state_saving_rnn(cell, inputs, state_saver, state_name, sequence_length, scope or "RNN")


@only_0x
def bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Tuple[Any, Any, Any]:
    with tf1.variable_scope(scope or "BiRNN"):
        forward, state_fw = rnn(cell_fw, inputs, initial_state_fw, dtype, sequence_length, "FW")
        backward, state_bw = rnn(
            cell_bw, _reversed_steps(inputs, sequence_length), initial_state_bw, dtype, sequence_length, "BW"
        )
    backward = _reversed_steps(backward, sequence_length)
    return tf.nest.map_structure(lambda *pair: tf1.concat(list(pair), 1), forward, backward), state_fw, state_bw


def _reversed_steps(steps: Any, lengths: Any) -> List[Any]:
    """The steps in reverse, in which each example's padding stays at the end. A step can be a nested structure."""
    if lengths is None:
        return list(steps)[::-1]
    stacked = tf.nest.map_structure(lambda *parts: _reverse(tf1.stack(parts), lengths, 0), *steps)
    columns = [tf1.unstack(it) for it in tf.nest.flatten(stacked)]
    return [tf.nest.pack_sequence_as(steps[0], row) for row in zip(*columns)]


def _reverse(sequences: Any, lengths: Any, time_axis: int) -> Any:
    return tf1.reverse_sequence(sequences, lengths, seq_axis=time_axis, batch_axis=1 - time_axis)


def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: Any = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> Tuple[Any, Any]:
    def run(cell: Any, sequences: Any, state: Any, scope: str) -> Any:
        options = (dtype, parallel_iterations, swap_memory, time_major, scope)
        return tf1.nn.dynamic_rnn(cell, sequences, sequence_length, state, *options)

    def flip(sequences: Any) -> Any:
        axis = 0 if time_major else 1
        return tf.reverse(sequences, [axis]) if sequence_length is None else _reverse(sequences, sequence_length, axis)

    with tf1.variable_scope(scope or "BiRNN"):
        forward, state_fw = run(cell_fw, inputs, initial_state_fw, "FW")
        backward, state_bw = run(cell_bw, tf.nest.map_structure(flip, inputs), initial_state_bw, "BW")
    return (forward, tf.nest.map_structure(flip, backward)), (state_fw, state_bw)


def _in_capital_scope(place_of_scope: int) -> Wrapper:
    def adapt(function: Function, *args: Any, **kwargs: Any) -> Any:
        given = args[place_of_scope] if len(args) > place_of_scope else kwargs.pop("scope", None)
        return function(*args[:place_of_scope], scope=given or "RNN", **kwargs)

    return adapt


dynamic_rnn = _in_capital_scope(8)
raw_rnn = _in_capital_scope(4)
