"""The update-gate, intersection and simple recurrent units, and the independently recurrent cells."""

from typing import Any, Optional

from tf1compat.aliases import Activation, DType, Function, Initializer, Reuse, State, Step, Tensor, TensorShape
from tf1compat.legacy.api.contrib.rnn import base
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, ContribLayerCell, LSTMState, PlainState, blend, split
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth
from tf1compat.signatures import OldSignature, wrapped


class UGRNNCell(PlainState, ContribCell):
    def __init__(
        self,
        num_units: int,
        initializer: Optional[Initializer] = None,
        forget_bias: float = 1.0,
        activation: Activation = tf1.tanh,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._initializer = num_units, initializer
        self._forget_bias, self._activation = forget_bias, activation

    def call(self, inputs: Tensor, state: State) -> Step:
        joined_inputs = tf1.concat([inputs, state], axis=1)
        keep, candidate = split(_linear(joined_inputs, 2 * self._num_units, True, None, self._initializer), 2)
        state = blend(tf1.sigmoid(keep + self._forget_bias), state, self._activation(candidate))
        return state, state


class IntersectionRNNCell(PlainState, ContribCell):
    """A cell that gates both the state through time and the input through the layers."""

    def __init__(
        self,
        num_units: int,
        num_in_proj: Optional[int] = None,
        initializer: Optional[Initializer] = None,
        forget_bias: float = 1.0,
        y_activation: Activation = tf1.nn.relu,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._projects_input, self._initializer = num_units, bool(num_in_proj), initializer
        self._forget_bias, self._y_activation = forget_bias, y_activation

    def call(self, inputs: Tensor, state: State) -> Step:
        units = self._num_units
        if depth(inputs) != units:
            if not self._projects_input:
                raise ValueError(f"the input must have size {units}; pass num_in_proj={units} to project it")
            inputs = _linear(inputs, units, True, None, self._initializer, scope="in_projection")
        logits = _linear(tf1.concat([inputs, state], axis=1), 4 * units, True, None, self._initializer)
        keep, candidate, carry, output = (logits[:, start : start + units] for start in range(0, 4 * units, units))
        return (
            blend(tf1.sigmoid(carry + self._forget_bias), inputs, self._y_activation(output)),
            blend(tf1.sigmoid(keep + self._forget_bias), state, tf1.tanh(candidate)),
        )


class SRUCell(PlainState, ContribLayerCell):
    def __init__(
        self,
        num_units: int,
        activation: Optional[Activation] = None,
        reuse: Reuse = None,
        name: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(_reuse=reuse, name=name, **kwargs)
        self._num_units, self._activation = num_units, activation or tf1.tanh

    def build(self, inputs_shape: TensorShape) -> None:
        self._kernel = self.add_weight("kernel", [inputs_shape[-1], 4 * self._num_units])
        self._bias = self.add_weight("bias", [2 * self._num_units], initializer=tf1.zeros_initializer())
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        candidate, *gates, skip = split(tf1.matmul(inputs, self._kernel), 4)
        keep, read = split(tf1.sigmoid(tf1.nn.bias_add(tf1.concat(gates, axis=1), self._bias)), 2)
        state = blend(keep, state, candidate)
        return blend(read, self._activation(state), skip), state


class _IndependentCell(ContribLayerCell):
    """A cell whose units see only their own past, so that its recurrent weights are a vector."""

    def __init__(
        self,
        num_units: int,
        activation: Optional[Activation] = None,
        reuse: Reuse = None,
        kernel_initializer: Optional[Initializer] = None,
        bias_initializer: Optional[Initializer] = None,
        name: Optional[str] = None,
        dtype: Optional[DType] = None,
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self._num_units, self._activation = num_units, activation or tf1.tanh
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def _affine_map(
        self, shape: TensorShape, copies: int, prefix: str = "", kernel: str = "kernel_w", bias: Initializer = None
    ) -> Function:
        """Make the variables for `copies` logits per unit, and return the function from (inputs, state) to those."""
        width = copies * self._num_units
        matrix = self.add_weight(prefix + kernel, [shape[-1], width], initializer=self._kernel_initializer)
        vector = self.add_weight(f"{prefix}kernel_u", [1, width], initializer=tf1.random_uniform_initializer(-1, 1))
        initializer = self._bias_initializer or bias or tf1.zeros_initializer()
        offset = self.add_weight(f"{prefix}bias", [width], initializer=initializer)

        def logits(inputs: Tensor, state: State) -> Tensor:
            repeated = state if copies == 1 else tf1.tile(state, [1, copies])
            return tf1.nn.bias_add(tf1.matmul(inputs, matrix) + repeated * vector, offset)

        return logits


class IndRNNCell(PlainState, _IndependentCell):
    __init__ = wrapped(_IndependentCell.__init__, OldSignature("_ _ _ _ name dtype"))

    def build(self, inputs_shape: TensorShape) -> None:
        self._logits = self._affine_map(inputs_shape, 1)
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        state = self._activation(self._logits(inputs, state))
        return state, state


class IndyGRUCell(PlainState, _IndependentCell):
    def build(self, inputs_shape: TensorShape) -> None:
        self._gates = self._affine_map(inputs_shape, 2, "gates/", bias=tf1.constant_initializer(1))
        self._candidate = self._affine_map(inputs_shape, 1, "candidate/", kernel="kernel")
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        reset, keep = split(tf1.sigmoid(self._gates(inputs, state)), 2)
        state = blend(keep, state, self._activation(self._candidate(inputs, reset * state)))
        return state, state


class IndyLSTMCell(LSTMState, _IndependentCell):
    def __init__(self, num_units: int, forget_bias: float = 1.0, *args: Any, **kwargs: Any) -> None:
        super().__init__(num_units, *args, **kwargs)
        self._forget_bias = forget_bias

    def build(self, inputs_shape: TensorShape) -> None:
        self._logits = self._affine_map(inputs_shape, 4)
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        state = base.lstm_step(split(self._logits(inputs, output), 4), memory, self._forget_bias, self._activation)
        return state.h, state
