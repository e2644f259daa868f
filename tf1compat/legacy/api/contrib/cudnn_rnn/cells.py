"""The ordinary cells that compute what a cuDNN layer does, from the weights in its checkpoints."""

from typing import Optional

from tf1compat.aliases import Initializer, Reuse, State, Step, Tensor, TensorShape, Variable
from tf1compat.legacy.api.contrib.rnn.base import ContribLayerCell, PlainState, blend, split
from tf1compat.legacy.api.contrib.rnn.block_cells import LSTMBlockCell
from tf1compat.legacy.namespace import tf1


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
