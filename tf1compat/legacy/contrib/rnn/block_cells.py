"""The cells that ran as one kernel per step.

TensorFlow still has those kernels but not their gradients, so these are made of ordinary ops.
"""

from typing import Any, Optional

from tf1compat.emulation import Change
from tf1compat.legacy.contrib.rnn import base
from tf1compat.legacy.contrib.rnn.base import LayerRNNCell, LSTMState, PlainState, Step, blend, split
from tf1compat.legacy.contrib.rnn.linear import variable_names
from tf1compat.legacy.namespace import tf1

__all__ = ["GRUBlockCell", "GRUBlockCellV2", "LSTMBlockCell"]

CLIP_CELL = Change("1.3", "the third argument of LSTMBlockCell is about clipping, not use_peephole")
UNCLIPPED = Change("1.4", "block LSTM cells leave their memory unclipped unless asked; it was kept within 3")


class BlockLSTMWeights:
    """The options and variables that the single-step cell and the fused one share."""

    add_weight: Any

    def _configure(self, num_units: int, forget_bias: float, cell_clip: Optional[float], use_peephole: bool) -> None:
        self._num_units, self._forget_bias, self._use_peephole = num_units, forget_bias, use_peephole
        default_clip = -1 if UNCLIPPED.happened else 3.0
        self._cell_clip = default_clip if cell_clip is None else cell_clip

    def build(self, inputs_shape: Any) -> None:
        units, (kernel, bias) = self._num_units, variable_names()
        self._kernel = self.add_weight(kernel, [inputs_shape[-1] + units, 4 * units])
        self._bias = self.add_weight(bias, [4 * units], initializer=tf1.zeros_initializer())
        self._peepholes = [self.add_weight(f"w_{it}_diag", [units]) if self._use_peephole else None for it in "ifo"]
        self.built = True


class LSTMBlockCell(BlockLSTMWeights, base.OlderThanLayers, LSTMState, LayerRNNCell):
    _early_scope = "lstm_cell"

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: Optional[float] = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
        clip_cell: Optional[bool] = None,
    ) -> None:
        super().__init__(_reuse=reuse, dtype=dtype, name=name)
        if isinstance(cell_clip, bool):  # The third argument was use_peephole, and in 1.3 clip_cell.
            use_peephole, clip_cell = (use_peephole, cell_clip) if CLIP_CELL.happened else (cell_clip, None)
            cell_clip = None
        if clip_cell is not None:
            cell_clip = 3.0 if clip_cell else -1
        self._configure(num_units, forget_bias, cell_clip, use_peephole)

    def call(self, inputs: Any, state: Any) -> Step:
        memory, output = state
        logits = tf1.nn.xw_plus_b(tf1.concat([inputs, output], axis=1), self._kernel, self._bias)
        state = base.lstm_step(split(logits, 4), memory, self._forget_bias, None, self._peepholes, self._clip)
        return state.h, state

    def _clip(self, memory: Any) -> Any:
        """The kernel's gradient passed straight through its clipping."""
        if self._cell_clip <= 0:
            return memory
        return memory + tf1.stop_gradient(base.clip(memory, self._cell_clip) - memory)


class GRUBlockCell(base.OlderThanLayers, PlainState, LayerRNNCell):
    _early_scope = "GRUBlockCell"
    _VARIABLES = (("w_ru", "b_ru"), ("w_c", "b_c"))

    def __init__(
        self,
        num_units: Optional[int] = None,
        cell_size: Optional[int] = None,
        reuse: Any = None,
        name: str = "gru_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name)
        sizes = [size for size in (num_units, cell_size) if size is not None]
        if len(sizes) != 1:
            raise ValueError("give either num_units or its older name, cell_size")
        self._num_units = sizes[0]

    def build(self, input_shape: Any) -> None:
        def affine(kernel: str, bias: str, width: int, start: float) -> Any:
            return (
                self.add_weight(kernel, [input_shape[-1] + self._num_units, width]),
                self.add_weight(bias, [width], initializer=tf1.constant_initializer(start)),
            )

        self._gates = affine(*self._VARIABLES[0], 2 * self._num_units, 1.0)
        self._candidate = affine(*self._VARIABLES[1], self._num_units, 0.0)
        self.built = True

    def call(self, inputs: Any, h_prev: Any) -> Step:
        reset, keep = split(tf1.sigmoid(tf1.nn.xw_plus_b(tf1.concat([inputs, h_prev], axis=1), *self._gates)), 2)
        candidate = tf1.nn.xw_plus_b(tf1.concat([inputs, reset * h_prev], axis=1), *self._candidate)
        state = blend(keep, h_prev, tf1.tanh(candidate))
        return state, state


class GRUBlockCellV2(GRUBlockCell):
    """Has the variable names of `GRUCell`."""

    _VARIABLES = (("gates/kernel", "gates/bias"), ("candidate/kernel", "candidate/bias"))
