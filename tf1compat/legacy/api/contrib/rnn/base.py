"""The base classes of the cells, and the pieces of arithmetic that several of them use."""

import re
from typing import Any, List, Optional, Sequence, Union

from tf1compat import changes
from tf1compat._tf import contrib as private
from tf1compat.aliases import Activation, Cell, DType, Nested, Reuse, Scope, State, Step, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import depth, size

_RNNCell: Any = tf1.nn.rnn_cell.RNNCell
_LayerRNNCell: Any = tf1.python.ops.rnn_cell_impl.LayerRNNCell
LSTMStateTuple: Any = tf1.nn.rnn_cell.LSTMStateTuple


class ContribCell(_RNNCell):
    """The base of our cells that make their variables in `call`."""

    @op_count_of_1_15
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)


class ContribLayerCell(_LayerRNNCell):
    """The base of our cells that make their variables in `build`."""

    @op_count_of_1_15
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)


class PlainState:
    """A mixin that gives the sizes of a cell whose state is one vector."""

    _num_units: int

    @property
    def state_size(self) -> Nested:
        return self._num_units

    @property
    def output_size(self) -> Nested:
        return self._num_units


class LSTMState:
    """A mixin that gives the sizes of a cell whose state is its memory and its last output, which may be projected."""

    _num_units: int
    _num_proj: Optional[int] = None

    @property
    def state_size(self) -> Nested:
        return LSTMStateTuple(self._num_units, self.output_size)

    @property
    def output_size(self) -> Nested:
        return self._num_proj or self._num_units


_Mixin: Any = object  # Its methods call those of the cell class that comes after it.


class PreLayerCell(_Mixin):
    """A mixin for a cell that 1.1 had. Before 1.2 it owned no variables, so it had other weights in each scope."""

    #: Its scope in 1.0 and 1.1, if that was not its class name in lower case.
    _scope_1_0: Optional[str] = None

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        if changes.CELLS_ARE_LAYERS.happened:
            return super().__call__(inputs, state, scope=scope)
        name = type(self).__name__
        if changes.CELL_NAMES_LOWER_CASE.happened:
            name = self._scope_1_0 or re.sub("(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
        with tf1.variable_scope(scope or name, reuse=self._reuse or None):
            self.build(inputs.shape)
            return self.call(inputs, state)

    def add_weight(self, name: str, shape: Sequence[int], **options: Any) -> Variable:
        return (super().add_weight if changes.CELLS_ARE_LAYERS.happened else tf1.get_variable)(name, shape, **options)


class Wrapper(ContribCell):
    """A cell around another, whose state it shares."""

    def __init__(self, cell: Cell, reuse: Reuse = None) -> None:
        super().__init__(_reuse=reuse)
        private.assert_like_rnncell("cell", cell)
        self._cell = cell

    @property
    def state_size(self) -> Nested:
        return self._cell.state_size

    @property
    def output_size(self) -> Nested:
        return self._cell.output_size

    def zero_state(self, batch_size: TensorLike, dtype: DType) -> State:
        with tf1.name_scope(f"{type(self).__name__}ZeroState"):
            return self._cell.zero_state(batch_size, dtype)


class AdditiveMemory:
    """Values [batch, time, depth] to attend to. They are held as images one pixel wide, for a 1x1 convolution."""

    def __init__(self, values: Tensor) -> None:
        self._times, self._depth = size(values, 1), depth(values)
        self._values = tf1.reshape(values, [-1, self._times, 1, self._depth])

    def keys(self, kernel: Tensor) -> Tensor:
        return tf1.nn.conv2d(self._values, kernel, [1, 1, 1, 1], "SAME")

    def read(self, state: State, keys: Tensor, direction: Tensor) -> Tensor:
        """Return the mean of the values, weighted over time by the softmax of direction . tanh(key + linear(state))."""
        query = tf1.reshape(_linear(state, depth(keys), True), [-1, 1, 1, depth(keys)])
        scores = tf1.reduce_sum(direction * tf1.tanh(keys + query), [2, 3])
        weights = tf1.cast(tf1.nn.softmax(tf1.to_float(scores)), scores.dtype)
        mean = tf1.reduce_sum(tf1.reshape(weights, [-1, self._times, 1, 1]) * self._values, [1, 2])
        return tf1.reshape(mean, [-1, self._depth])


def split(value: Tensor, parts: Union[int, Sequence[int]], axis: int = 1) -> List[Tensor]:
    return tf1.split(value=value, num_or_size_splits=parts, axis=axis)


def columns(matrix: Tensor, start: int, width: int) -> Tensor:
    return tf1.slice(matrix, [0, start], [-1, width])


def cut(matrix: Tensor, widths: Sequence[int]) -> List[Tensor]:
    """Return the parts of a state that is kept as one matrix."""
    return [columns(matrix, sum(widths[:index]), width) for index, width in enumerate(widths)]


def blend(gate: Tensor, when_open: Tensor, when_shut: Tensor) -> Tensor:
    return gate * when_open + (1 - gate) * when_shut


def clip(value: Tensor, limit: Optional[float]) -> Tensor:
    return value if limit is None else tf1.clip_by_value(value, -limit, limit)


def gate(logit: Tensor, peephole: Optional[Variable], memory: Tensor) -> Tensor:
    """Apply a sigmoid gate, which also looks at the cell's memory if it has a peephole."""
    return tf1.sigmoid(logit if peephole is None else logit + peephole * memory)


def lstm_step(
    logits: Sequence[Tensor],
    memory: Tensor,
    forget_bias: float,
    activation: Optional[Activation] = None,
    peepholes: Sequence[Optional[Variable]] = (None, None, None),
    adjust_memory: Activation = lambda memory: memory,
) -> LSTMStateTuple:
    """Return the next LSTM state, from the logits of the input gate, candidate, forget gate and output gate.

    `peepholes` are those of the three gates, in that order. `adjust_memory` clips or normalises the new memory.
    """
    activation = activation or tf1.tanh
    write, candidate, forget, read = logits
    kept = gate(forget + forget_bias, peepholes[1], memory) * memory
    memory = adjust_memory(kept + gate(write, peepholes[0], memory) * activation(candidate))
    return LSTMStateTuple(memory, gate(read, peepholes[2], memory) * activation(memory))


def peephole_variables(
    wanted: bool, units: int, dtype: DType, names: Sequence[str] = ("w_i_diag", "w_f_diag", "w_o_diag")
) -> Sequence[Optional[Variable]]:
    """Make the peepholes for `lstm_step`. The forget gate's was always made first."""
    if not wanted:
        return None, None, None
    forget, write, read = (tf1.get_variable(names[i], [units], dtype) for i in (1, 0, 2))
    return write, forget, read


def layer_normalize(inputs: Tensor, scope: str, gain: float, shift: float) -> Tensor:
    with tf1.variable_scope(scope):
        gamma = tf1.get_variable("gamma", [depth(inputs)], inputs.dtype, tf1.constant_initializer(gain))
        beta = tf1.get_variable("beta", [depth(inputs)], inputs.dtype, tf1.constant_initializer(shift))
        mean, variance = tf1.nn.moments(inputs, [1], keep_dims=True)
        epsilon = 1e-3 if inputs.dtype == tf1.float16 else 1e-12
        return tf1.nn.batch_normalization(inputs, mean, variance, beta, gamma, epsilon)


def sharded_matrix(name: str, rows: int, columns: int, dtype: DType, shards: int) -> Tensor:
    """Return a matrix whose rows are stored in the variables name_0, name_1 and so on."""
    if shards > rows:
        raise ValueError(f"{name} has {rows} rows, too few for {shards} shards")
    heights = (len(range(shard, rows, shards)) for shard in range(shards))
    parts = [tf1.get_variable(f"{name}_{i}", [height, columns], dtype) for i, height in enumerate(heights)]
    if shards == 1:
        return parts[0]
    # Later steps share the first step's matrix, if it was built in a name scope that equals its variable scope.
    shared_name = f"{tf1.get_variable_scope().name}/{name}/concat:0"
    matrices = tf1.get_collection_ref(tf1.GraphKeys.CONCATENATED_VARIABLES)
    shared = [matrix for matrix in matrices if matrix.name == shared_name]
    if shared:
        return shared[0]
    matrices.append(tf1.concat(parts, axis=0, name=f"{name}/concat"))
    return matrices[-1]


def zero_bias(name: str, units: int, dtype: DType) -> Variable:
    return tf1.get_variable(name, [units], dtype, tf1.zeros_initializer())


def constant_bias(name: str, units: int, dtype: DType) -> Variable:
    """Make a bias of zeros from one constant, which from 1000 units on takes fewer ops than `zero_bias`."""
    return tf1.get_variable(name, [units], dtype, tf1.constant_initializer(0))
