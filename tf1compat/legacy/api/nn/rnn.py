"""`tf.nn.dynamic_rnn`, and the RNN functions of 0.x, whose variable scopes were "RNN", "BiRNN", "FW" and "BW"."""

import inspect
from typing import Any, List, Optional, Sequence, Tuple

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Cell, DType, Function, Nested, Scope, State, Tensor, TensorLike
from tf1compat.legacy.ambiguity import provides_0x
from tf1compat.legacy.api.core.control_flow import without_iteration_limit
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import adapts, provides
from tf1compat.legacy.seeds.op_counts import count_unbuilt, counted_later, lose_count, unknown_op_count


@provides_0x("nn.rnn", "python.ops.rnn.rnn")
def rnn(
    cell: Cell,
    inputs: Sequence[Nested],
    initial_state: State = None,
    dtype: Optional[DType] = None,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Tuple[List[Nested], Nested]:
    return tf1.nn.static_rnn(cell, inputs, initial_state, dtype, sequence_length, scope or "RNN")


@provides_0x("nn.state_saving_rnn", "python.ops.rnn.state_saving_rnn")
def state_saving_rnn(
    cell: Cell,
    inputs: Sequence[Nested],
    state_saver: object,
    state_name: Nested,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Tuple[List[Nested], Nested]:
    return tf1.nn.static_state_saving_rnn(cell, inputs, state_saver, state_name, sequence_length, scope or "RNN")


@provides_0x("nn.bidirectional_rnn", "python.ops.rnn.bidirectional_rnn")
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
        reversed_inputs = internals.reverse_steps(inputs, sequence_length)
        backward, state_bw = rnn(cell_bw, reversed_inputs, initial_state_bw, dtype, sequence_length, "BW")
    backward = internals.reverse_steps(backward, sequence_length)
    return tf.nest.map_structure(lambda *pair: tf1.concat(list(pair), 1), forward, backward), state_fw, state_bw


@adapts("nn.dynamic_rnn", "nn.raw_rnn", before=changes.RNN_SCOPES_LOWER_CASE, on_tf1=True)
def in_capital_scope(original: Function, *args: Any, **kwargs: Any) -> Nested:
    """Make the variables in the scope "RNN" by default, not in "rnn"."""
    arguments = inspect.signature(original).bind(*args, **kwargs).arguments
    return original(**{**arguments, "scope": arguments.get("scope") or "RNN"})


@provides("nn.bidirectional_dynamic_rnn", before=changes.RNN_SCOPES_LOWER_CASE, on_tf1=True)
def bidirectional_dynamic_rnn(
    cell_fw: Cell,
    cell_bw: Cell,
    inputs: Nested,
    sequence_length: Optional[TensorLike] = None,
    initial_state_fw: State = None,
    initial_state_bw: State = None,
    dtype: Optional[DType] = None,
    parallel_iterations: Optional[int] = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Scope = None,
) -> Tuple[Nested, Nested]:
    """Run the two directions in the variable scopes of 0.x, which were "BiRNN/FW" and "BiRNN/BW"."""

    def run(cell: Cell, sequences: Nested, state: State, scope: str) -> Tuple[Nested, Nested]:
        options = (dtype, parallel_iterations, swap_memory, time_major, scope)
        return tf1.nn.dynamic_rnn(cell, sequences, sequence_length, state, *options)

    def flip(sequences: Tensor) -> Tensor:
        axis = 0 if time_major else 1
        if sequence_length is None:
            return tf.reverse(sequences, [axis])
        return v1.reverse_sequence(sequences, sequence_length, seq_axis=axis, batch_axis=1 - axis)

    with tf1.variable_scope(scope or "BiRNN"):
        forward, state_fw = run(cell_fw, inputs, initial_state_fw, "FW")
        backward, state_bw = run(cell_bw, tf.nest.map_structure(flip, inputs), initial_state_bw, "BW")
    return (forward, tf.nest.map_structure(flip, backward)), (state_fw, state_bw)


@swapping.wraps_calls(internals.rnn._dynamic_rnn_loop, before=changes.RNN_LOOP_LIMITED)
def rnn_loop(original: Function, *args: Any, **kwargs: Any) -> Tuple[Nested, Nested]:
    """Build the loop without a limit, and don't count the Const, Maximum and Minimum that today say where to stop."""
    count_unbuilt(-3)
    return without_iteration_limit(original, *args, **kwargs)


@swapping.wraps_calls(internals.rnn._rnn_step, before=changes.RNN_COMPARES_ONCE)
def rnn_step(original: Function, **arguments: Any) -> Tuple[Nested, Nested]:
    """Count a comparison of the time with the lengths for each output and each state, after the cell's ops."""
    if not arguments.get("skip_conditionals"):
        lose_count("static_rnn with a sequence_length")
    # Today's one comparison, and the Enter op of the lengths.
    with counted_later(2):
        results = original(**arguments)
    count_unbuilt(len(tf.nest.flatten(results)) - 1)
    return results


unknown_op_count("nn.dynamic_rnn", before=changes.OP_COUNTS_1_3)
