"""Layers of bidirectional RNNs, each of which reads both directions of the one below."""

from typing import Any, List, Optional, Sequence, Tuple

from tf1compat.aliases import Cell, DType, Function, Nested, Scope, State, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1

#: The outputs, the last forward states and the last backward states.
Result = Tuple[Nested, State, State]


def stack_bidirectional_rnn(
    cells_fw: List[Cell],
    cells_bw: List[Cell],
    inputs: List[Tensor],
    initial_states_fw: State = None,
    initial_states_bw: State = None,
    dtype: Optional[DType] = None,
    sequence_length: Optional[TensorLike] = None,
    scope: Scope = None,
) -> Result:
    def layer(*cells_inputs_and_states: Any) -> Result:
        options = {"dtype": dtype, "sequence_length": sequence_length, "scope": tf1.get_variable_scope()}
        return tf1.nn.static_bidirectional_rnn(*cells_inputs_and_states, **options)

    return _stack(layer, inputs, (cells_fw, cells_bw), (initial_states_fw, initial_states_bw), scope)


def stack_bidirectional_dynamic_rnn(
    cells_fw: List[Cell],
    cells_bw: List[Cell],
    inputs: Tensor,
    initial_states_fw: State = None,
    initial_states_bw: State = None,
    dtype: Optional[DType] = None,
    sequence_length: Optional[TensorLike] = None,
    parallel_iterations: Optional[int] = None,
    time_major: bool = False,
    scope: Scope = None,
    swap_memory: bool = False,
) -> Result:
    def layer(cell_fw: Cell, cell_bw: Cell, values: Tensor, *states: State) -> Result:
        outputs, (forward, backward) = tf1.nn.bidirectional_dynamic_rnn(
            cell_fw, cell_bw, values, sequence_length, *states, dtype, parallel_iterations, swap_memory, time_major
        )
        return tf1.concat(outputs, axis=2), forward, backward

    return _stack(layer, inputs, (cells_fw, cells_bw), (initial_states_fw, initial_states_bw), scope)


def _stack(layer: Function, values: Nested, cells: Sequence[List[Cell]], starts: State, scope: Scope) -> Result:
    """Apply `layer` to each pair of cells in turn. `cells` and `starts` each hold a forward and a backward list."""
    count = len(cells[0])
    columns = [*cells, *([None] * count if states is None else states for states in starts)]
    if not count or any(len(column) != count for column in columns):
        raise ValueError("the lists of cells and of initial states must each have one entry per layer")
    ends = []
    with tf1.variable_scope(scope or "stack_bidirectional_rnn"):
        for index, (cell_fw, cell_bw, start_fw, start_bw) in enumerate(zip(*columns)):
            with tf1.variable_scope(f"cell_{index}"):
                values, *states = layer(cell_fw, cell_bw, values, start_fw, start_bw)
            ends.append(states)
    ends_fw, ends_bw = zip(*ends)
    return values, ends_fw, ends_bw
