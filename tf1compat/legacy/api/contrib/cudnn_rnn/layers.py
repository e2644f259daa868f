"""The cuDNN layers. They keep cuDNN's flat variable, so that they train as it did and its checkpoints restore whole."""

from typing import Any, List, Optional, Tuple

from tf1compat.aliases import DType, Initializer, State, Step, Tensor, TensorLike, TensorShape
from tf1compat.errors import KnownDifferenceWarning, UnsupportedError
from tf1compat.legacy.api.contrib.cudnn_rnn.parameters import CellWeights, Direction, Layout
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.locations import warn

CUDNN_INPUT_LINEAR_MODE = "linear_input"
CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION = "unidirectional", "bidirectional"

_Layer: Any = tf1.layers.Layer


class _CudnnLayers(_Layer):
    """The state is (h, c) for LSTMs and (h,) for the others, each [layers * directions, batch, units]."""

    rnn_mode: str
    GATES, STATES = 1, 1
    _step: Any

    built: bool

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        dropout: float = 0.0,
        seed: Optional[int] = None,
        dtype: DType = tf1.float32,
        kernel_initializer: Optional[Initializer] = None,
        bias_initializer: Optional[Initializer] = None,
        name: Optional[str] = None,
    ) -> None:
        super().__init__(dtype=dtype, name=name)
        if input_mode != CUDNN_INPUT_LINEAR_MODE:
            raise UnsupportedError(
                f"{type(self).__name__} supports only input_mode='linear_input', not the flat parameters of 1.4 and "
                "earlier; use tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell or CudnnCompatibleGRUCell"
            )
        if direction not in (CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION):
            raise ValueError(f"direction must be 'unidirectional' or 'bidirectional', not {direction!r}")
        if dropout and num_layers > 1:
            warn(KnownDifferenceWarning(f"{type(self).__name__} draws other dropout masks than cuDNN did"))
        self.num_layers, self.num_units, self.direction, self.input_mode = num_layers, num_units, direction, input_mode
        self.num_dirs = 2 if direction == CUDNN_RNN_BIDIRECTION else 1
        self._dropout, self._seed = dropout, seed
        self._kernel_initializer = kernel_initializer or tf1.glorot_uniform_initializer(seed=seed, dtype=dtype)
        self._bias_initializer = bias_initializer or tf1.zeros_initializer(dtype=dtype)

    @property
    def canonical_weight_shapes(self) -> List[tuple]:
        return self._layout.matrix_shapes()

    @property
    def canonical_bias_shapes(self) -> List[list]:
        return self._layout.bias_shapes()

    def state_shape(self, batch_size: TensorLike) -> Tuple[List[TensorLike], ...]:
        return ([self.num_layers * self.num_dirs, batch_size, self.num_units],) * self.STATES

    @other_op_count
    def build(self, input_shape: TensorShape) -> None:
        if self.built:
            return
        self.input_size = tf1.TensorShape(input_shape).with_rank(3).as_list()[-1]
        widths = [self.input_size] + [self.num_dirs * self.num_units] * (self.num_layers - 1)
        self._layout = Layout(self.GATES, self.num_units, [width for width in widths for _ in range(self.num_dirs)])
        self._set_scope(None)
        with tf1.variable_scope(self._scope, auxiliary_name_scope=False) as scope:
            parts = [self._kernel_initializer(shape, dtype=self.dtype) for shape in self.canonical_weight_shapes]
            parts += (self._bias_initializer(shape, dtype=self.dtype) for shape in self.canonical_bias_shapes)
            start = tf1.concat([tf1.reshape(part, [-1]) for part in parts], axis=0)
            self.kernel = tf1.get_variable("opaque_kernel", dtype=self.dtype, initializer=start)
        if not any(weight is self.kernel for weight in self._trainable_weights):
            self._trainable_weights.append(self.kernel)
        saveables = tf1.get_collection_ref(tf1.GraphKeys.SAVEABLE_OBJECTS)
        shared = [saveable for saveable in saveables if saveable.op is self.kernel]
        self.saveable = shared[0] if shared else CellWeights(self.kernel, self._layout, scope.name, self.num_dirs == 2)
        saveables += [] if shared else [self.saveable]
        self.built = True

    def call(
        self,
        inputs: Tensor,
        initial_state: State = None,
        sequence_lengths: Optional[TensorLike] = None,
        time_major: bool = True,
        training: bool = True,
    ) -> Step:
        def by_time(tensor: Tensor) -> Tensor:
            return tensor if time_major else tf1.transpose(tensor, [1, 0, 2])

        outputs, directions, ends = by_time(inputs), self._layout.unpacked(self.kernel), []
        zeros = (tf1.zeros(shape, self.dtype) for shape in self.state_shape(tf1.shape(outputs)[1]))
        starts = list(zeros if initial_state is None else map(by_time, initial_state))
        for layer in range(self.num_layers):
            if layer and training and self._dropout:
                outputs = tf1.nn.dropout(outputs, rate=self._dropout, seed=self._seed)
            sides = []
            for index in range(layer * self.num_dirs, (layer + 1) * self.num_dirs):
                start, is_backward = tuple(part[index] for part in starts), index % self.num_dirs == 1
                side, end = self._scan(outputs, start, directions[index], sequence_lengths, is_backward)
                sides.append(side)
                ends.append(end)
            outputs = tf1.concat(sides, axis=2)
        return by_time(outputs), tuple(by_time(tf1.stack(part)) for part in zip(*ends))

    def _scan(
        self, inputs: Tensor, start: State, weights: Direction, lengths: Optional[TensorLike], is_backward: bool
    ) -> Step:
        """Run one direction of one layer. Past a sequence's length its output is zero, and its state stays."""
        projected = tf1.tensordot(inputs, weights.from_input, [[2], [1]]) + weights.input_bias
        steps = tf1.shape(inputs)[0]
        is_real = tf1.range(steps)[:, None] < (
            tf1.fill([tf1.shape(inputs)[1]], steps) if lengths is None else tf1.cast(lengths, tf1.int32)
        )

        def advance(state: State, step: Tuple[Tensor, Tensor]) -> State:
            recurrent = tf1.matmul(state[0], weights.from_state, transpose_b=True) + weights.state_bias
            after = self._step(step[0], recurrent, state)
            return tuple(tf1.where(step[1], new, old) for new, old in zip(after, state))

        start = tuple(tf1.ensure_shape(part, [inputs.shape.as_list()[1], self.num_units]) for part in start)
        states = tf1.scan(advance, (projected, is_real), start, reverse=is_backward)
        outputs = states[0] * tf1.cast(is_real, self.dtype)[..., None]
        outputs.set_shape(inputs.shape[:2].concatenate([self.num_units]))
        return outputs, tuple(part[0 if is_backward else -1] for part in states)


class CudnnLSTM(_CudnnLayers):
    rnn_mode, GATES, STATES = "lstm", 4, 2

    def _step(self, projected: Tensor, recurrent: Tensor, state: State) -> State:
        write, keep, new, read = tf1.split(projected + recurrent, 4, axis=1)
        memory = tf1.sigmoid(keep) * state[1] + tf1.sigmoid(write) * tf1.tanh(new)
        return tf1.sigmoid(read) * tf1.tanh(memory), memory


class CudnnGRU(_CudnnLayers):
    rnn_mode, GATES = "gru", 3

    def _step(self, projected: Tensor, recurrent: Tensor, state: State) -> State:
        edge = 2 * self.num_units
        reset, keep = tf1.split(tf1.sigmoid(projected[:, :edge] + recurrent[:, :edge]), 2, axis=1)
        return (keep * state[0] + (1 - keep) * tf1.tanh(projected[:, edge:] + reset * recurrent[:, edge:]),)


class CudnnRNNTanh(_CudnnLayers):
    rnn_mode = "rnn_tanh"

    def _step(self, projected: Tensor, recurrent: Tensor, state: State) -> State:
        return (tf1.tanh(projected + recurrent),)


class CudnnRNNRelu(_CudnnLayers):
    rnn_mode = "rnn_relu"

    def _step(self, projected: Tensor, recurrent: Tensor, state: State) -> State:
        return (tf1.nn.relu(projected + recurrent),)
