"""Convolutional, grouped, phased and searched-for relatives of the LSTM."""

from typing import Any, List, Optional, Sequence, Tuple

from tf1compat.aliases import Activation, DType, Initializer, Nested, Reuse, Scope, State, Step, Tensor, TensorShape
from tf1compat.legacy.api.contrib.rnn import base
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, ContribLayerCell, LSTMState, LSTMStateTuple, blend, split
from tf1compat.legacy.api.contrib.rnn.linear import _linear
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth, size


class ConvLSTMCell(ContribCell):
    """An LSTM over feature maps. As in TensorFlow, `initializers` has no effect."""

    def __init__(
        self,
        conv_ndims: int,
        input_shape: Sequence[int],
        output_channels: int,
        kernel_shape: Sequence[int],
        use_bias: bool = True,
        skip_connection: bool = False,
        forget_bias: float = 1.0,
        initializers: object = None,
        name: str = "conv_lstm_cell",
    ) -> None:
        super().__init__(name=name)
        if len(input_shape) != conv_ndims + 1:
            raise ValueError(f"input_shape must be {conv_ndims} spatial sizes and the channels, not {input_shape}")
        self._input_shape, self._kernel_shape = list(input_shape), list(kernel_shape)
        self._output_channels, self._forget_bias = output_channels, forget_bias
        self._use_bias, self._skip_connection = use_bias, skip_connection

    @property
    def state_size(self) -> Nested:
        maps = tf1.TensorShape([*self._input_shape[:-1], self._output_channels])
        return LSTMStateTuple(maps, maps)

    @property
    def output_size(self) -> Nested:
        *space, channels = self._input_shape
        return tf1.TensorShape([*space, self._output_channels + (channels if self._skip_connection else 0)])

    def call(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        memory, output = state
        channels, width = depth(inputs) + depth(output), 4 * self._output_channels
        kernel = tf1.get_variable("kernel", [*self._kernel_shape, channels, width], inputs.dtype)
        logits = _convolve(tf1.concat([inputs, output], axis=-1), kernel)
        if self._use_bias:
            logits += base.constant_bias("biases", width, inputs.dtype)
        memory, output = base.lstm_step(split(logits, 4, axis=-1), memory, self._forget_bias)
        if self._skip_connection:
            output = tf1.concat([output, inputs], axis=-1)
        return output, LSTMStateTuple(memory, output)


def _convolve(maps: Tensor, kernel: Tensor) -> Tensor:
    rank = maps.shape.ndims
    if rank == 3:
        return tf1.nn.conv1d(maps, kernel, 1, "SAME")
    return (tf1.nn.conv2d if rank == 4 else tf1.nn.conv3d)(maps, kernel, [1] * rank, "SAME")


class Conv1DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_1d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(1, name=name, **kwargs)


class Conv2DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_2d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(2, name=name, **kwargs)


class Conv3DLSTMCell(ConvLSTMCell):
    def __init__(self, name: str = "conv_3d_lstm_cell", **kwargs: Any) -> None:
        super().__init__(3, name=name, **kwargs)


class GLSTMCell(LSTMState, ContribCell):
    """An LSTM that cuts the input and the state into groups, each with a kernel of its own."""

    def __init__(
        self,
        num_units: int,
        initializer: Optional[Initializer] = None,
        num_proj: Optional[int] = None,
        number_of_groups: int = 1,
        forget_bias: float = 1.0,
        activation: Activation = tf1.tanh,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._num_proj, self._groups = num_units, num_proj, number_of_groups
        self._initializer, self._forget_bias, self._activation = initializer, forget_bias, activation
        if num_units % number_of_groups or self.output_size % number_of_groups:
            raise ValueError(f"num_units and num_proj must be multiples of number_of_groups, {number_of_groups}")

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        rows, units = size(inputs, 0), self._num_units

        def group_columns(matrix: Tensor, group: int) -> Tensor:
            width = depth(matrix) // self._groups
            return tf1.slice(matrix, [0, group * width], [rows, width])

        def logits(group: int) -> List[Tensor]:
            values = tf1.concat([group_columns(inputs, group), group_columns(output, group)], axis=1)
            width = 4 * units // self._groups
            return split(_linear(values, width, False, None, self._initializer, scope=f"group{group}"), 4)

        if depth(inputs) % self._groups:
            raise ValueError(f"the input's size must be a multiple of number_of_groups, {self._groups}")
        groups = [logits(group) for group in range(self._groups)]
        write, candidate, forget, read = (
            tf1.nn.bias_add(tf1.concat(parts, axis=1), base.constant_bias(f"bias_{letter}", units, inputs.dtype))
            for letter, parts in zip("ijfo", zip(*groups))
        )
        # Only the output goes through `activation`.
        memory = tf1.sigmoid(forget + self._forget_bias) * memory + tf1.sigmoid(write) * tf1.tanh(candidate)
        output = tf1.sigmoid(read) * self._activation(memory)
        if self._num_proj:
            output = _linear(output, self._num_proj, False, scope="projection")
        return output, LSTMStateTuple(memory, output)


class NASCell(base.PreLayerCell, LSTMState, ContribLayerCell):
    """The cell that Zoph and Le's architecture search found: a tree over eight leaves."""

    _scope_1_0 = "nas_rnn"

    def __init__(
        self,
        num_units: int,
        num_proj: Optional[int] = None,
        use_bias: bool = False,
        reuse: Reuse = None,
        use_biases: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(_reuse=reuse, **kwargs)
        self._num_units, self._num_proj = num_units, num_proj
        self._use_bias = use_bias or use_biases  # The second is its name in earlier versions.

    def build(self, inputs_shape: TensorShape) -> None:
        width = 8 * self._num_units
        self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, width])
        self.kernel = self.add_weight("kernel", [inputs_shape[-1], width])
        if self._use_bias:
            self.bias = self.add_weight("bias", [width], initializer=tf1.zeros_initializer())
        if self._num_proj:
            self.projection_weights = self.add_weight("projection_weights", [self._num_units, self._num_proj])
        self.built = True

    def call(self, inputs: Tensor, state: State) -> Step:
        sigmoid, tanh, relu = tf1.sigmoid, tf1.tanh, tf1.nn.relu
        memory, output = state
        recurrent = tf1.matmul(output, self.recurrent_kernel)
        if self._use_bias:
            recurrent = tf1.nn.bias_add(recurrent, self.bias)
        pairs = zip(split(tf1.matmul(inputs, self.kernel), 8), split(recurrent, 8))
        a, b, c, d, e, f, g, h = (x * y if leaf == 3 else x + y for leaf, (x, y) in enumerate(pairs))
        memory = tanh(tanh(sigmoid(a) * relu(b)) + memory) * tanh(sigmoid(c) + relu(d))
        output = tanh(memory * tanh(tanh(tanh(e) * sigmoid(f)) + sigmoid(tanh(g) + sigmoid(h))))
        if self._num_proj:
            output = tf1.matmul(output, self.projection_weights)
        return output, LSTMStateTuple(memory, output)


class PhasedLSTMCell(LSTMState, ContribCell):
    """An LSTM over (time, features), in which each unit updates only during a short part of its own period."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        leak: float = 0.001,
        ratio_on: float = 0.1,
        trainable_ratio_on: bool = True,
        period_init_min: float = 1.0,
        period_init_max: float = 1000.0,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._use_peepholes, self._leak = num_units, use_peepholes, leak
        self._ratio_on, self._trainable_ratio_on = ratio_on, trainable_ratio_on
        self._periods = period_init_min, period_init_max

    def call(self, inputs: Tuple[Tensor, Tensor], state: State) -> Step:
        (time, features), (old_memory, old_output), units = inputs, state, self._num_units

        def gates(scope: str, count: int, memory: Tensor) -> Tensor:
            values = [features, old_output, memory] if self._use_peepholes else [features, old_output]
            return tf1.sigmoid(_linear(values, count * units, True, scope=scope))

        write, keep = split(gates("mask_gates", 2, old_memory), 2)
        candidate = tf1.tanh(_linear([features, old_output], units, True, scope="new_input"))
        memory = keep * old_memory + write * candidate
        output = gates("output_gate", 1, memory) * tf1.tanh(memory)
        openness = self._time_gate(time)
        output = blend(openness, output, old_output)
        return output, LSTMStateTuple(blend(openness, memory, old_memory), output)

    def _time_gate(self, time: Tensor) -> Tensor:
        def log_uniform(shape: Sequence[int], dtype: DType, partition_info: object = None) -> Tensor:
            return tf1.exp(tf1.random_uniform(shape, *map(tf1.log, self._periods), dtype=dtype))

        shape = [self._num_units]
        period = tf1.get_variable("period", shape, initializer=log_uniform)
        phase = tf1.get_variable("phase", shape, initializer=tf1.random_uniform_initializer(0.0, period.initial_value))
        open_part = tf1.get_variable(
            "ratio_on", shape, initializer=tf1.constant_initializer(self._ratio_on), trainable=self._trainable_ratio_on
        )
        elapsed, period = time - tf1.cast(phase, time.dtype), tf1.cast(period, time.dtype)
        # The whole periods that have passed count as a constant in the gradient.
        position = tf1.to_float((elapsed + tf1.stop_gradient(tf1.mod(elapsed, period) - elapsed)) / period)
        rising = 2 * position / open_part
        after_peak = tf1.where(position < open_part, 2 - rising, self._leak * position)
        return tf1.where(position < 0.5 * open_part, rising, after_peak)
