"""Cells that take a whole time-major sequence, as a tensor or as a list of steps, in one call."""

import abc
from typing import Any, List, Optional, Union

from tf1compat.aliases import Cell, DType, Function, Nested, Reuse, State, Step, Tensor, TensorLike
from tf1compat.legacy.api.contrib.rnn.base import LSTMStateTuple
from tf1compat.legacy.api.contrib.rnn.block_cells import BlockLSTMWeights
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import size
from tf1compat.signatures import OldSignature

_Layer: Any = tf1.layers.Layer

Steps = Union[Tensor, List[Tensor]]
#: What every fused cell takes after its inputs.
_OPTIONS = OldSignature("initial_state dtype sequence_length scope")


def _as_tensor(steps: Steps) -> Tensor:
    return tf1.stack(steps) if isinstance(steps, list) else steps


def _as_list(steps: Steps) -> List[Tensor]:
    return steps if isinstance(steps, list) else tf1.unstack(steps)


def _shaped_like(inputs: Steps, outputs: Steps) -> Steps:
    return _as_list(outputs) if isinstance(inputs, list) else _as_tensor(outputs)


class FusedRNNCell(abc.ABC):
    @abc.abstractmethod
    def __call__(self, inputs: Steps, *args: Any, **kwargs: Any) -> Step:
        """Return the outputs of all steps, and the final state."""


class FusedRNNCellAdaptor(FusedRNNCell):
    def __init__(self, cell: Cell, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._dynamic = cell, use_dynamic_rnn

    def __call__(self, inputs: Steps, *args: Any, **kwargs: Any) -> Step:
        options = _OPTIONS.keywords(args, kwargs)
        if self._dynamic:
            outputs, state = tf1.nn.dynamic_rnn(self._cell, _as_tensor(inputs), time_major=True, **options)
        else:
            outputs, state = tf1.nn.static_rnn(self._cell, _as_list(inputs), **options)
        return _shaped_like(inputs, outputs), state


class TimeReversedFusedRNN(FusedRNNCell):
    def __init__(self, cell: FusedRNNCell) -> None:
        self._cell = cell

    def __call__(self, inputs: Steps, *args: Any, **kwargs: Any) -> Step:
        options = _OPTIONS.keywords(args, kwargs)
        sequence_length = options.get("sequence_length")

        def backwards(steps: Steps) -> Steps:
            # A list is reversed whole, padding and all, as in TensorFlow.
            if isinstance(steps, list):
                return steps[::-1]
            if sequence_length is None:
                return tf1.reverse(steps, [0])
            return tf1.reverse_sequence(steps, sequence_length, seq_axis=0, batch_axis=1)

        outputs, state = self._cell(backwards(inputs), **options)
        return backwards(outputs), state


class LSTMBlockWrapper(_Layer):
    """A base class that handles lists, zero states and lengths for a subclass that computes all steps."""

    num_units: Any
    #: Takes (inputs, first memory, first output, dtype, lengths), and returns the memory and the output at each step.
    _call_cell: Function

    def call(
        self,
        inputs: Steps,
        initial_state: State = None,
        dtype: Optional[DType] = None,
        sequence_length: Optional[TensorLike] = None,
    ) -> Step:
        steps = _as_tensor(inputs)
        rows, times = size(steps, 1), size(steps, 0)
        if initial_state is None:
            if dtype is None:
                raise ValueError("give either initial_state or dtype")
            initial_state = [tf1.zeros(tf1.stack([rows, self.num_units]), dtype)] * 2
        lengths = None if sequence_length is None else tf1.to_int32(sequence_length)
        first_memory, first_output = initial_state
        memories, outputs = self._call_cell(steps, first_memory, first_output, steps.dtype, lengths)
        if lengths is None:
            return _shaped_like(inputs, outputs), LSTMStateTuple(memories[-1], outputs[-1])

        def at_the_end(first: Tensor, later: Tensor) -> Tensor:
            history = tf1.concat([tf1.expand_dims(first, 0), later], axis=0)
            return tf1.gather_nd(history, tf1.stack([lengths, tf1.range(rows)], axis=1))

        alive = tf1.transpose(tf1.sequence_mask(lengths, times, steps.dtype), [1, 0])
        outputs *= tf1.tile(tf1.expand_dims(alive, 2), [1, 1, self.num_units])
        final = map(at_the_end, initial_state, (memories, outputs))
        return _shaped_like(inputs, outputs), LSTMStateTuple(*final)


class LSTMBlockFusedCell(BlockLSTMWeights, LSTMBlockWrapper):
    @op_count_of_1_15
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: Optional[float] = None,
        use_peephole: bool = False,
        reuse: Reuse = None,
        dtype: Optional[DType] = None,
        name: str = "lstm_fused_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self._configure(num_units, forget_bias, cell_clip, use_peephole)

    num_units = property(lambda self: self._num_units)

    def build(self, input_shape: Nested) -> None:
        super().build(input_shape[0] if isinstance(input_shape, list) else input_shape)

    def _call_cell(
        self, inputs: Tensor, memory: Tensor, output: Tensor, dtype: DType, lengths: Optional[Tensor]
    ) -> Step:
        times = size(inputs, 0)
        longest = tf1.to_int64(times if lengths is None else tf1.reduce_max(lengths))
        start = {"cs_prev": memory, "h_prev": output}
        result = tf1.raw_ops.BlockLSTM(seq_len_max=longest, x=inputs, **start, **self._kernel_arguments(dtype))
        return result.cs, result.h
