"""Layers of bidirectional RNNs, each of which reads both directions of the one below."""

from typing import Any, Callable, List, Optional, Tuple

from tf1compat.legacy.namespace import tf1

__all__ = ["stack_bidirectional_dynamic_rnn", "stack_bidirectional_rnn"]

Result = Tuple[Any, Any, Any]


def stack_bidirectional_rnn(
    cells_fw: List[Any],
    cells_bw: List[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Result:
    def layer(*cells_and_inputs: Any, **states: Any) -> Result:
        return tf1.nn.static_bidirectional_rnn(
            *cells_and_inputs, dtype=dtype, sequence_length=sequence_length, scope=tf1.get_variable_scope(), **states
        )

    return _stack(layer, cells_fw, cells_bw, inputs, initial_states_fw, initial_states_bw, scope)


def stack_bidirectional_dynamic_rnn(
    cells_fw: List[Any],
    cells_bw: List[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: Optional[int] = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> Result:
    def layer(*cells_and_inputs: Any, **states: Any) -> Result:
        outputs, (forward, backward) = tf1.nn.bidirectional_dynamic_rnn(
            *cells_and_inputs,
            dtype=dtype,
            sequence_length=sequence_length,
            parallel_iterations=parallel_iterations,
            time_major=time_major,
            swap_memory=swap_memory,
            **states,
        )
        return tf1.concat(outputs, axis=2), forward, backward

    return _stack(layer, cells_fw, cells_bw, inputs, initial_states_fw, initial_states_bw, scope)


def _stack(
    layer: Callable[..., Result], cells_fw: Any, cells_bw: Any, values: Any, starts_fw: Any, starts_bw: Any, scope: Any
) -> Result:
    count = len(cells_fw)
    starts_fw, starts_bw = ([None] * count if starts is None else starts for starts in (starts_fw, starts_bw))
    if not count or {len(cells_bw), len(starts_fw), len(starts_bw)} != {count}:
        raise ValueError("the lists of cells and of initial states must each have one entry per layer")
    ends = []
    with tf1.variable_scope(scope or "stack_bidirectional_rnn"):
        for i in range(count):
            with tf1.variable_scope(f"cell_{i}"):
                values, *states = layer(
                    cells_fw[i], cells_bw[i], values, initial_state_fw=starts_fw[i], initial_state_bw=starts_bw[i]
                )
            ends.append(states)
    ends_fw, ends_bw = zip(*ends)
    return values, ends_fw, ends_bw
