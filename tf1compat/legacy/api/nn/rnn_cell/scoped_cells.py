"""The RNN cells of 1.1 and earlier.

They owned no variables. Each call asked the current variable scope, so one cell object could serve as every
layer of a stack, with other weights in each.
"""

from typing import Any, ContextManager, Optional, Sequence

from tf1compat import changes
from tf1compat.aliases import (
    Activation,
    Cell,
    DType,
    Initializer,
    Nested,
    Reuse,
    Scope,
    State,
    Step,
    Tensor,
    TensorLike,
)
from tf1compat.legacy.api.contrib.rnn import base, wrappers
from tf1compat.legacy.api.contrib.rnn.base import LSTMState, LSTMStateTuple, PlainState, Wrapper, lstm_step, split
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth

RNNCell: Any = tf1.nn.rnn_cell.RNNCell


def _name(since_1_0: str, in_0x: str) -> str:
    return since_1_0 if changes.CELL_NAMES_LOWER_CASE.happened else in_0x


class _ScopedCell:
    """Runs `call` in a scope that is opened anew each time, in place of a layer's own."""

    _scope_name: str
    _reuse: Reuse
    call: Any
    state_size: Nested

    def zero_state(self, batch_size: TensorLike, dtype: DType) -> State:
        """Return zeros for each part of the state."""

        def zeros(size: Nested) -> Tensor:
            dimensions = tf1.TensorShape(size).as_list()
            part = tf1.zeros(tf1.stack([batch_size, *dimensions]), dtype)
            part.set_shape([None, *dimensions])
            return part

        return tf1.nest.map_structure(zeros, self.state_size)

    def _open_scope(self, scope: Scope, **options: Any) -> ContextManager[object]:
        name = scope or _name(self._scope_name, type(self).__name__)
        return tf1.variable_scope(name, reuse=self._reuse or None, **options)

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        with self._open_scope(scope):
            return self.call(inputs, state)


class _SingleStateCell(_ScopedCell, PlainState, RNNCell):
    def __init__(
        self, num_units: int, input_size: Optional[int] = None, activation: Activation = tf1.tanh, reuse: Reuse = None
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._activation = num_units, activation


class BasicRNNCell(_SingleStateCell):
    _scope_name = "basic_rnn_cell"

    def call(self, inputs: Tensor, state: State) -> Step:
        output = self._activation(_linear([inputs, state], self._num_units, True))
        return output, output


class GRUCell(_SingleStateCell):
    _scope_name = "gru_cell"

    def call(self, inputs: Tensor, state: State) -> Step:
        with tf1.variable_scope(_name("gates", "Gates")):
            reset, keep = map(tf1.sigmoid, split(_linear([inputs, state], 2 * self._num_units, True, 1.0), 2))
        with tf1.variable_scope(_name("candidate", "Candidate")):
            candidate = self._activation(_linear([inputs, reset * state], self._num_units, True))
        output = base.blend(keep, state, candidate)
        return output, output


class BasicLSTMCell(_ScopedCell, LSTMState, RNNCell):
    _scope_name = "basic_lstm_cell"

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        input_size: Optional[int] = None,
        state_is_tuple: bool = True,
        activation: Activation = tf1.tanh,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias = num_units, forget_bias
        self._state_is_tuple, self._activation = state_is_tuple, activation

    @property
    def state_size(self) -> Nested:
        return super().state_size if self._state_is_tuple else sum(super().state_size)

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state if self._state_is_tuple else split(state, list(super().state_size))
        state = self._step(inputs, memory, output)
        return state.h, state if self._state_is_tuple else tf1.concat(state, axis=1)

    def _step(self, inputs: Tensor, memory: Tensor, output: Tensor) -> State:
        logits = _linear([inputs, output], 4 * self._num_units, True)
        return lstm_step(split(logits, 4), memory, self._forget_bias, self._activation)


class LSTMCell(BasicLSTMCell):
    _scope_name = "lstm_cell"

    def __init__(
        self,
        num_units: int,
        input_size: Optional[int] = None,
        use_peepholes: bool = False,
        cell_clip: Optional[float] = None,
        initializer: Initializer = None,
        num_proj: Optional[int] = None,
        proj_clip: Optional[float] = None,
        num_unit_shards: Optional[int] = None,
        num_proj_shards: Optional[int] = None,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Activation = tf1.tanh,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(num_units, forget_bias, None, state_is_tuple, activation, reuse)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        with self._open_scope(scope, initializer=self._initializer):
            return self.call(inputs, state)

    def _step(self, inputs: Tensor, memory: Tensor, output: Tensor) -> State:
        width = 4 * self._num_units
        product = _product(tf1.concat([inputs, output], axis=1), _name("weights", "W"), width, self._num_unit_shards)
        logits = split(tf1.nn.bias_add(product, base.zero_bias(_name("biases", "B"), width, inputs.dtype)), 4)
        names = [_name(f"w_{gate}_diag", f"W_{gate.upper()}_diag") for gate in "ifo"]
        peepholes = base.peephole_variables(self._use_peepholes, self._num_units, inputs.dtype, names)
        memory, output = lstm_step(
            logits,
            memory,
            self._forget_bias,
            self._activation,
            peepholes,
            lambda values: base.clip(values, self._cell_clip),
        )
        if self._num_proj:
            name = _name("projection/weights", "W_P")
            # From 1.0 on, sharding was a setting of the scope, which the projection inherited.
            inherited = self._num_unit_shards if changes.CELL_NAMES_LOWER_CASE.happened else None
            output = base.clip(
                _product(output, name, self._num_proj, self._num_proj_shards or inherited), self._proj_clip
            )
        return LSTMStateTuple(memory, output)


def _product(values: Tensor, name: str, width: int, shards: Optional[int]) -> Tensor:
    if not changes.CELL_NAMES_LOWER_CASE.happened:
        return tf1.matmul(values, base.sharded_matrix(name, depth(values), width, values.dtype, shards or 1))
    partitioner = tf1.fixed_size_partitioner(shards) if shards else None
    return tf1.matmul(values, tf1.get_variable(name, [depth(values), width], values.dtype, partitioner=partitioner))


class MultiRNNCell(_ScopedCell, RNNCell):
    _scope_name = "multi_rnn_cell"

    def __init__(self, cells: Sequence[Cell], state_is_tuple: bool = True) -> None:
        super().__init__()
        if not cells:
            raise ValueError("MultiRNNCell needs at least one cell")
        self._cells, self._state_is_tuple = cells, state_is_tuple

    @property
    def state_size(self) -> Nested:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Nested:
        return self._cells[-1].output_size

    def call(self, inputs: Tensor, state: State) -> Step:
        states = list(state) if self._state_is_tuple else split(state, [cell.state_size for cell in self._cells])
        for index, cell in enumerate(self._cells):
            with tf1.variable_scope(_name(f"cell_{index}", f"Cell{index}")):
                inputs, states[index] = cell(inputs, states[index])
        return inputs, tuple(states) if self._state_is_tuple else tf1.concat(states, axis=1)


class DropoutWrapper(Wrapper):
    """The wrapper of 1.0 and earlier, which used the seed as it was given and could not drop the state."""

    def __init__(
        self,
        cell: Cell,
        input_keep_prob: TensorLike = 1.0,
        output_keep_prob: TensorLike = 1.0,
        seed: Optional[int] = None,
    ) -> None:
        super().__init__(cell)
        self._input_keep_prob, self._output_keep_prob, self._seed = input_keep_prob, output_keep_prob, seed

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        output, state = self._cell(self._drop(inputs, self._input_keep_prob), state, scope)
        return self._drop(output, self._output_keep_prob), state

    def _drop(self, values: Tensor, keep_prob: TensorLike) -> Tensor:
        if isinstance(keep_prob, float) and keep_prob == 1:
            return values
        return tf1.nn.dropout(values, keep_prob, seed=self._seed)


# In these wrappers the inner cell's variables lie beside the wrapper's scope, not in it.


class InputProjectionWrapper(_ScopedCell, wrappers.InputProjectionWrapper):
    _scope_name = "input_projection_wrapper"

    def __init__(self, cell: Cell, num_proj: int, input_size: Optional[int] = None) -> None:
        super().__init__(cell, num_proj)

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        with self._open_scope(scope):
            inputs = self._project(inputs)
        return self._cell(inputs, state)


class OutputProjectionWrapper(_ScopedCell, wrappers.OutputProjectionWrapper):
    _scope_name = "output_projection_wrapper"

    def __init__(self, cell: Cell, output_size: int, reuse: Reuse = None) -> None:
        super().__init__(cell, output_size, reuse=reuse)

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        output, state = self._cell(inputs, state)
        with self._open_scope(scope):
            return self._project(output), state


class EmbeddingWrapper(_ScopedCell, wrappers.EmbeddingWrapper):
    _scope_name = "embedding_wrapper"

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        with self._open_scope(scope), tf1.device("/cpu:0"):
            initializer = self._initializer or tf1.get_variable_scope().initializer
            initializer = initializer or tf1.random_uniform_initializer(-(3**0.5), 3**0.5)
            table = tf1.get_variable("embedding", self._table_shape, tf1.nest.flatten(state)[0].dtype, initializer)
            vectors = tf1.nn.embedding_lookup(table, tf1.reshape(inputs, [-1]))
        return self._cell(vectors, state)
