"""LSTM cells with layer or weight normalisation."""

from typing import List, Optional

from tf1compat.aliases import Activation, DType, Initializer, Nested, Reuse, Scope, State, Step, Tensor, TensorLike
from tf1compat.legacy.api.contrib.rnn import base
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, LSTMState, LSTMStateTuple, blend, clip, split
from tf1compat.legacy.api.contrib.rnn.linear import _linear, joined, variable_names
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth

_GATE_SCOPES = ("input", "transform", "forget", "output")


def _peephole_step(cell: ContribCell, logits: List[Tensor], memory: Tensor, normalize: Activation) -> LSTMStateTuple:
    """Take an LSTM step with the peepholes, forget bias, activation and clipping that `cell` was given."""
    peepholes = base.peephole_variables(cell._use_peepholes, cell._num_units, logits[0].dtype)
    return base.lstm_step(
        logits, memory, cell._forget_bias, cell._activation, peepholes, lambda x: clip(normalize(x), cell._cell_clip)
    )


class _LayerNormCell(base.PreLayerCell, LSTMState, ContribCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: float,
        activation: Optional[Activation],
        layer_norm: bool,
        gain: float,
        shift: float,
        reuse: Reuse,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._forget_bias, self._activation = num_units, forget_bias, activation or tf1.tanh
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, gain, shift

    def _norm(self, inp: Tensor, scope: str, dtype: Optional[DType] = None) -> Tensor:
        return base.layer_normalize(inp, scope, self._norm_gain, self._norm_shift) if self._layer_norm else inp


class LayerNormBasicLSTMCell(_LayerNormCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        input_size: Optional[int] = None,
        activation: Activation = tf1.tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: TensorLike = 1.0,
        dropout_prob_seed: Optional[int] = None,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(num_units, forget_bias, activation, layer_norm, norm_gain, norm_shift, reuse)
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    def _linear(self, args: Tensor) -> Tensor:
        # Unlike the other cells' biases, this one starts from the scope's initializer.
        kernel_name, bias_name = variable_names()
        width = 4 * self._num_units
        logits = tf1.matmul(args, tf1.get_variable(kernel_name, [depth(args), width], args.dtype))
        return logits if self._layer_norm else tf1.nn.bias_add(logits, tf1.get_variable(bias_name, [width], args.dtype))

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        logits = split(self._linear(tf1.concat([inputs, output], axis=1)), 4)
        write, candidate, forget, read = map(self._norm, logits, _GATE_SCOPES)
        candidate = self._activation(candidate)
        if not (isinstance(self._keep_prob, float) and self._keep_prob >= 1):
            candidate = tf1.nn.dropout(candidate, self._keep_prob, seed=self._seed)
        memory = self._norm(tf1.sigmoid(forget + self._forget_bias) * memory + tf1.sigmoid(write) * candidate, "state")
        output = tf1.sigmoid(read) * self._activation(memory)
        return output, LSTMStateTuple(memory, output)


class LayerNormLSTMCell(_LayerNormCell):
    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Optional[float] = None,
        initializer: Optional[Initializer] = None,
        num_proj: Optional[int] = None,
        proj_clip: Optional[float] = None,
        forget_bias: float = 1.0,
        activation: Optional[Activation] = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(num_units, forget_bias, activation, layer_norm, norm_gain, norm_shift, reuse)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        with tf1.variable_scope(tf1.get_variable_scope(), initializer=self._initializer):
            logits = _linear([inputs, output], 4 * self._num_units, not self._layer_norm)
            if self._layer_norm:  # Unused, but checkpoints have it.
                base.constant_bias("bias", 4 * self._num_units, inputs.dtype)
            gates = list(map(self._norm, split(logits, 4), _GATE_SCOPES))
            memory, output = _peephole_step(self, gates, memory, lambda new: self._norm(new, "state"))
            if self._num_proj:
                output = clip(_linear(output, self._num_proj, False, scope="projection"), self._proj_clip)
        return output, LSTMStateTuple(memory, output)


class CoupledInputForgetGateLSTMCell(_LayerNormCell):
    """An LSTM that writes as much as it forgets. As in TensorFlow, `initializer` has no effect."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        initializer: Optional[Initializer] = None,
        num_proj: Optional[int] = None,
        proj_clip: Optional[float] = None,
        num_unit_shards: int = 1,
        num_proj_shards: int = 1,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Activation = tf1.tanh,
        reuse: Reuse = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
    ) -> None:
        super().__init__(num_units, forget_bias, activation, layer_norm, norm_gain, norm_shift, reuse)
        self._use_peepholes, self._state_is_tuple = use_peepholes, state_is_tuple
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards

    @property
    def state_size(self) -> Nested:
        return super().state_size if self._state_is_tuple else sum(super().state_size)

    def call(self, inputs: Tensor, state: State) -> Step:
        units, dtype = self._num_units, inputs.dtype
        memory, output = state if self._state_is_tuple else base.cut(state, [units, self.output_size])
        kernel = base.sharded_matrix("W", depth(inputs) + self.output_size, 3 * units, dtype, self._num_unit_shards)
        bias = base.zero_bias("B", 3 * units, dtype)
        logits = tf1.matmul(tf1.concat([inputs, output], axis=1), kernel)
        logits = logits if self._layer_norm else tf1.nn.bias_add(logits, bias)
        candidate, forget, read = map(self._norm, split(logits, 3), _GATE_SCOPES[1:])
        forget_peephole, read_peephole = (
            tf1.get_variable(name, [units], dtype) if self._use_peepholes else None for name in ("W_F_diag", "W_O_diag")
        )
        keep = base.gate(forget + self._forget_bias, forget_peephole, memory)
        memory = self._norm(blend(keep, memory, self._activation(candidate)), "state")
        output = base.gate(read, read_peephole, memory) * self._activation(memory)
        if self._num_proj:
            projection = base.sharded_matrix("W_P", units, self._num_proj, dtype, self._num_proj_shards)
            output = clip(tf1.matmul(output, projection), self._proj_clip)
        return output, LSTMStateTuple(memory, output) if self._state_is_tuple else tf1.concat([memory, output], axis=1)


class WeightNormLSTMCell(LSTMState, ContribCell):
    built: bool

    def __init__(
        self,
        num_units: int,
        norm: bool = True,
        use_peepholes: bool = False,
        cell_clip: Optional[float] = None,
        initializer: Optional[Initializer] = None,
        num_proj: Optional[int] = None,
        proj_clip: Optional[float] = None,
        forget_bias: float = 1,
        activation: Optional[Activation] = None,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._num_proj, self._normalized = num_units, num_proj, norm
        self._use_peepholes, self._cell_clip, self._proj_clip = use_peepholes, cell_clip, proj_clip
        self._initializer, self._forget_bias, self._activation = initializer, forget_bias, activation

    def __call__(self, inputs: Tensor, state: State, scope: Scope = None) -> Step:
        # Checkpoints have this cell's variables below wn_lstm_cell/wn_lstm_cell, whatever scope was asked for.
        with tf1.variable_scope("wn_lstm_cell", reuse=self.built or self._reuse):
            with tf1.variable_scope("wn_lstm_cell", initializer=self._initializer):
                self.built = True
                return self.call(inputs, state)

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        width = 4 * self._num_units
        product = self._product([inputs, output], width)
        logits = tf1.nn.bias_add(product, base.constant_bias("bias", width, inputs.dtype))
        memory, output = _peephole_step(self, split(logits, 4), memory, lambda new: new)
        if self._num_proj:
            with tf1.variable_scope("projection"):
                output = clip(self._product([output], self._num_proj), self._proj_clip)
        return output, LSTMStateTuple(memory, output)

    def _product(self, parts: List[Tensor], width: int) -> Tensor:
        """Multiply each part by its own rows of the kernel, whose columns are scaled to learned lengths."""
        heights, dtype = [depth(part) for part in parts], parts[0].dtype
        kernel = tf1.get_variable("kernel", [sum(heights), width], dtype)
        if self._normalized:
            blocks = []
            with tf1.control_dependencies(None):  # Once, outside any loop.
                for index, height in enumerate(heights):
                    top = sum(heights[:index])
                    block = kernel[top : top + height, :]
                    lengths = tf1.get_variable(f"norm_{index}", [width], dtype)
                    blocks.append(tf1.nn.l2_normalize(block, 0) * lengths)
                kernel = tf1.concat(blocks, axis=0)
        return tf1.matmul(joined(parts), kernel)
