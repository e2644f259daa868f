"""`tf.contrib.cudnn_rnn`, made of ordinary cells so that it runs on any device.

A cuDNN layer saved its weights under the names of these cells, so its checkpoints load.
"""

from typing import Any, Callable, List, Optional, Tuple

from tf1compat.aliases import Cell, DType, Initializer, Reuse, State, Step, Tensor, TensorLike, TensorShape, Variable
from tf1compat.errors import KnownDifferenceWarning, UnsupportedError
from tf1compat.legacy.api.contrib.rnn.base import ContribLayerCell, LSTMStateTuple, PlainState, blend, split
from tf1compat.legacy.api.contrib.rnn.block_cells import LSTMBlockCell
from tf1compat.legacy.api.contrib.rnn.stacks import stack_bidirectional_dynamic_rnn
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.locations import warn

CUDNN_INPUT_LINEAR_MODE = "linear_input"
CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION = "unidirectional", "bidirectional"

_Layer: Any = tf1.layers.Layer


class CudnnCompatibleLSTMCell(LSTMBlockCell):
    def __init__(self, num_units: int, reuse: Reuse = None) -> None:
        super().__init__(num_units, forget_bias=0, reuse=reuse, name="cudnn_compatible_lstm_cell")


class CudnnCompatibleGRUCell(PlainState, ContribLayerCell):
    """A GRU whose reset gate acts after the recurrent product, not before it."""

    def __init__(self, num_units: int, reuse: Reuse = None, kernel_initializer: Optional[Initializer] = None) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._kernel_initializer = num_units, kernel_initializer

    def build(self, inputs_shape: TensorShape) -> None:
        def kernel(scope: str, rows: int, width: int) -> Variable:
            return self.add_weight(f"{scope}/kernel", [rows, width], initializer=self._kernel_initializer)

        def bias(scope: str, width: int, initializer: Initializer) -> Variable:
            return self.add_weight(f"{scope}/bias", [width], initializer=initializer)

        units, scopes = self._num_units, ("candidate/input_projection", "candidate/hidden_projection")
        self._gates = (
            kernel("gates", inputs_shape[-1] + units, 2 * units),
            bias("gates", 2 * units, tf1.constant_initializer(1)),
        )
        kernels = [kernel(scope, rows, units) for scope, rows in zip(scopes, (inputs_shape[-1], units))]
        biases = [bias(scope, units, tf1.zeros_initializer()) for scope in scopes]
        self._from_input, self._from_state = zip(kernels, biases)
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        reset, keep = split(tf1.sigmoid(tf1.nn.xw_plus_b(tf1.concat([inputs, state], axis=1), *self._gates)), 2)
        candidate = tf1.nn.xw_plus_b(inputs, *self._from_input) + reset * tf1.nn.xw_plus_b(state, *self._from_state)
        state = blend(keep, state, tf1.tanh(candidate))
        return state, state


class _CudnnLayers(_Layer):
    """Stacked cells. The state is (h, c) for LSTMs and (h,) for GRUs, each [layers * directions, batch, units]."""

    CELL: Callable[[int], Cell]

    @other_op_count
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
        class_name = type(self).__name__
        if input_mode != CUDNN_INPUT_LINEAR_MODE:
            raise UnsupportedError(
                f"{class_name} supports only input_mode='linear_input', not the flat parameters of 1.4 and earlier; "
                "use tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell or CudnnCompatibleGRUCell"
            )
        if direction not in (CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION):
            raise ValueError(f"direction must be 'unidirectional' or 'bidirectional', not {direction!r}")
        warn(
            KnownDifferenceWarning(
                f"{class_name} runs on ordinary cells. Saved weights give the same outputs, but training differs: "
                "cuDNN starts from other weights, draws other dropout masks and trains two biases for each gate"
            )
        )
        self.num_layers, self.num_units, self.direction = num_layers, num_units, direction
        self.num_dirs = 2 if direction == CUDNN_RNN_BIDIRECTION else 1
        self._dropout, self._seed, self._kernel_initializer = dropout, seed, kernel_initializer
        self._bias_initializer = bias_initializer or tf1.zeros_initializer()
        self._cells = [self.CELL(num_units) for _ in range(num_layers * self.num_dirs)]

    @property
    def trainable_weights(self) -> List[Variable]:
        return [weight for cell in self._cells for weight in cell.trainable_weights]

    def state_shape(self, batch_size: TensorLike) -> Tuple[List[TensorLike], ...]:
        return ([len(self._cells), batch_size, self.num_units],) * len(tf1.nest.flatten(self._cells[0].state_size))

    def call(
        self,
        inputs: Tensor,
        initial_state: State = None,
        sequence_lengths: Optional[TensorLike] = None,
        time_major: bool = True,
        training: bool = True,
    ) -> Step:
        cells = list(self._cells)
        if training and self._dropout:
            for index in range(self.num_dirs, len(cells)):
                cells[index] = tf1.nn.rnn_cell.DropoutWrapper(cells[index], 1.0 - self._dropout, seed=self._seed)
        starts = None if initial_state is None else self._per_cell(initial_state, time_major)
        options = {"dtype": inputs.dtype, "sequence_length": sequence_lengths, "time_major": time_major}
        with tf1.variable_scope(tf1.get_variable_scope(), custom_getter=self._initialized, auxiliary_name_scope=False):
            if self.num_dirs == 1:
                stack = tf1.nn.rnn_cell.MultiRNNCell(cells)
                outputs, ends = tf1.nn.dynamic_rnn(stack, inputs, initial_state=starts and tuple(starts), **options)
            else:
                outputs, *both = stack_bidirectional_dynamic_rnn(
                    cells[::2], cells[1::2], inputs, starts and starts[::2], starts and starts[1::2], **options
                )
                ends = [state for layer in zip(*both) for state in layer]
        parts = zip(*(tf1.nest.flatten(state)[::-1] for state in ends))
        return outputs, tuple(tf1.stack(part, 0 if time_major else 1) for part in parts)

    def _per_cell(self, state: State, time_major: bool) -> List[State]:
        parts = zip(*(tf1.unstack(part, len(self._cells), 0 if time_major else 1) for part in state))
        return [part[0] if len(part) == 1 else LSTMStateTuple(c=part[1], h=part[0]) for part in parts]

    def _initialized(self, getter: Callable[..., Variable], name: str, **options: Any) -> Variable:
        chosen = self._bias_initializer if name.endswith("bias") else self._kernel_initializer
        return getter(name, **{**options, "initializer": chosen or options["initializer"]})


class CudnnLSTM(_CudnnLayers):
    CELL = CudnnCompatibleLSTMCell


class CudnnGRU(_CudnnLayers):
    CELL = CudnnCompatibleGRUCell
