"""The cells that ran as one kernel per step.

TensorFlow still has those kernels but not their gradients, so this module registers those.
"""

from typing import Dict, Optional, Tuple

from tf1compat import changes
from tf1compat._tf import tf
from tf1compat.aliases import DType, Function, Operation, Reuse, State, Step, Tensor, TensorLike, TensorShape, Variable
from tf1compat.legacy.api.contrib.rnn import base
from tf1compat.legacy.api.contrib.rnn.base import ContribLayerCell, LSTMState, LSTMStateTuple, PlainState
from tf1compat.legacy.api.contrib.rnn.linear import variable_names
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth

__all__ = ["GRUBlockCell", "GRUBlockCellV2", "LSTMBlockCell"]


class BlockLSTMWeights:
    """The options and variables that the single-step cell and the fused one share."""

    add_weight: Function

    def _configure(self, num_units: int, forget_bias: float, cell_clip: Optional[float], use_peephole: bool) -> None:
        self._num_units, self._forget_bias, self._use_peephole = num_units, forget_bias, use_peephole
        default_clip = -1 if changes.BLOCK_CELL_UNCLIPPED.happened else 3.0
        self._cell_clip = default_clip if cell_clip is None else cell_clip

    def build(self, inputs_shape: TensorShape) -> None:
        units, (kernel, bias) = self._num_units, variable_names()
        self._kernel = self.add_weight(kernel, [inputs_shape[-1] + units, 4 * units])
        self._bias = self.add_weight(bias, [4 * units], initializer=tf1.constant_initializer(0))
        self._peepholes = [self.add_weight(f"w_{gate}_diag", [units]) for gate in "ifo"] if self._use_peephole else []
        self.built = True

    def _kernel_arguments(self, dtype: DType) -> Dict[str, TensorLike]:
        """Return what both kernels take beside the input and the state."""
        write, forget, read = self._peepholes or [tf1.zeros([self._num_units], dtype)] * 3
        weights = {"w": self._kernel, "b": self._bias, "wci": write, "wcf": forget, "wco": read}
        options = {"forget_bias": self._forget_bias, "cell_clip": self._cell_clip, "use_peephole": self._use_peephole}
        return {**weights, **options}


class LSTMBlockCell(BlockLSTMWeights, base.PreLayerCell, LSTMState, ContribLayerCell):
    _scope_1_0 = "lstm_cell"

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: Optional[float] = None,
        use_peephole: bool = False,
        dtype: Optional[DType] = None,
        reuse: Reuse = None,
        name: str = "lstm_cell",
        clip_cell: Optional[bool] = None,
    ) -> None:
        if isinstance(reuse, str):  # Before there was a dtype, reuse and name each stood one place earlier.
            reuse, name = None, reuse
        if isinstance(dtype, (bool, type(tf1.AUTO_REUSE))):
            dtype, reuse = None, dtype
        super().__init__(_reuse=reuse, dtype=dtype, name=name)
        if isinstance(cell_clip, bool):  # The third argument was use_peephole, and in 1.3 clip_cell.
            use_peephole, clip_cell = (
                (use_peephole, cell_clip) if changes.BLOCK_CELL_CLIP_ARGUMENT.happened else (cell_clip, None)
            )
            cell_clip = None
        if clip_cell is not None:
            cell_clip = 3.0 if clip_cell else -1
        self._configure(num_units, forget_bias, cell_clip, use_peephole)

    def call(self, inputs: Tensor, state: State) -> Step:
        memory, output = state
        weights = self._kernel_arguments(inputs.dtype)
        step = tf1.raw_ops.LSTMBlockCell(x=inputs, cs_prev=memory, h_prev=output, **weights)
        return step.h, LSTMStateTuple(step.cs, step.h)


def _tensors_by_name(op: Operation, outputs: str) -> Dict[str, Tensor]:
    """Return the inputs of `op` and its first outputs, under the names by which its gradient's kernel takes them."""
    names = [argument.name for argument in op.op_def.input_arg]
    return {**dict(zip(names, op.inputs)), **dict(zip(outputs.split(), op.outputs))}


def _affine_gradients(inputs: Tensor, state: Tensor, logits_gradient: Tensor) -> Tuple[Tensor, Tensor]:
    """Return the gradients of the kernel and the bias in `[inputs, state] @ kernel + bias`."""
    kernel = tf1.matmul(tf1.concat([inputs, state], axis=1), logits_gradient, transpose_a=True)
    return kernel, tf1.raw_ops.BiasAddGrad(out_backprop=logits_gradient)


@tf.RegisterGradient("LSTMBlockCell")
def _lstm_gradient(op: Operation, *upstream: Tensor) -> Tuple[Tensor, ...]:
    forward = _tensors_by_name(op, "i cs f o ci co")
    memory, logits, *peepholes = tf1.raw_ops.LSTMBlockCellGrad(
        cs_grad=upstream[1], h_grad=upstream[-1], use_peephole=op.get_attr("use_peephole"), **forward
    )
    both = tf1.matmul(logits, forward["w"], transpose_b=True)
    inputs, output = base.cut(both, [depth(forward["x"]), depth(forward["cs_prev"])])
    kernel, bias = _affine_gradients(forward["x"], forward["h_prev"], logits)
    return (inputs, memory, output, kernel, *peepholes, bias)


class GRUBlockCell(base.PreLayerCell, PlainState, ContribLayerCell):
    _scope_1_0 = "GRUBlockCell"
    _VARIABLES = (("w_ru", "b_ru"), ("w_c", "b_c"))

    def __init__(
        self,
        num_units: Optional[int] = None,
        cell_size: Optional[int] = None,
        reuse: Reuse = None,
        name: str = "gru_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name)
        sizes = [size for size in (num_units, cell_size) if size is not None]
        if len(sizes) != 1:
            raise ValueError("give either num_units or its older name, cell_size")
        self._num_units = sizes[0]

    def build(self, input_shape: TensorShape) -> None:
        (gate_names, candidate_names), units = self._VARIABLES, self._num_units

        def affine(kernel: str, bias: str, width: int, start: float) -> Tuple[Variable, Variable]:
            weights = self.add_weight(kernel, [input_shape[-1] + units, width])
            return weights, self.add_weight(bias, [width], initializer=tf1.constant_initializer(start))

        self._gates, self._candidate = affine(*gate_names, 2 * units, 1.0), affine(*candidate_names, units, 0.0)
        self.built = True

    def call(self, inputs: Tensor, h_prev: Tensor) -> Step:
        (w_ru, b_ru), (w_c, b_c) = self._gates, self._candidate
        state = tf1.raw_ops.GRUBlockCell(x=inputs, h_prev=h_prev, w_ru=w_ru, w_c=w_c, b_ru=b_ru, b_c=b_c).h
        return state, state


@tf.RegisterGradient("GRUBlockCell")
def _gru_gradient(op: Operation, *upstream: Tensor) -> Tuple[Tensor, ...]:
    forward = _tensors_by_name(op, "r u c")
    inputs, state, candidate, gates = tf1.raw_ops.GRUBlockCellGrad(d_h=upstream[-1], **forward)
    gate_kernel, gate_bias = _affine_gradients(forward["x"], forward["h_prev"], gates)
    candidate_kernel, candidate_bias = _affine_gradients(forward["x"], forward["h_prev"] * forward["r"], candidate)
    return inputs, state, gate_kernel, candidate_kernel, gate_bias, candidate_bias


class GRUBlockCellV2(GRUBlockCell):
    """A `GRUBlockCell` with the variable names of `GRUCell`."""

    _VARIABLES = (("gates/kernel", "gates/bias"), ("candidate/kernel", "candidate/bias"))
