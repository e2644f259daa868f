"""Cells that take a whole time-major sequence, as a tensor or as a list of steps, in one call."""

import abc
from typing import Any, Optional

from tf1compat.legacy.contrib.rnn.base import LSTMStateTuple, Step
from tf1compat.legacy.contrib.rnn.block_cells import BlockLSTMWeights
from tf1compat.legacy.contrib.shapes import size
from tf1compat.legacy.namespace import tf1

__all__ = ["FusedRNNCell", "FusedRNNCellAdaptor", "LSTMBlockFusedCell", "LSTMBlockWrapper", "TimeReversedFusedRNN"]

Layer: Any = tf1.layers.Layer


def _as_tensor(steps: Any) -> Any:
    return tf1.stack(steps) if isinstance(steps, list) else steps


def _as_list(steps: Any) -> Any:
    return steps if isinstance(steps, list) else tf1.unstack(steps)


def _shaped_like(inputs: Any, outputs: Any) -> Any:
    return _as_list(outputs) if isinstance(inputs, list) else _as_tensor(outputs)


class FusedRNNCell(abc.ABC):
    @abc.abstractmethod
    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Step:
        """The outputs of all steps, and the final state."""


class FusedRNNCellAdaptor(FusedRNNCell):
    def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._dynamic = cell, use_dynamic_rnn

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Step:
        options = {"initial_state": initial_state, "dtype": dtype, "sequence_length": sequence_length, "scope": scope}
        if self._dynamic:
            outputs, state = tf1.nn.dynamic_rnn(self._cell, _as_tensor(inputs), time_major=True, **options)
        else:
            outputs, state = tf1.nn.static_rnn(self._cell, _as_list(inputs), **options)
        return _shaped_like(inputs, outputs), state


class TimeReversedFusedRNN(FusedRNNCell):
    def __init__(self, cell: Any) -> None:
        self._cell = cell

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Step:
        def backwards(steps: Any) -> Any:
            # A list is reversed whole, padding and all, as in TensorFlow.
            if isinstance(steps, list) or sequence_length is None:
                return steps[::-1]
            return tf1.reverse_sequence(steps, sequence_length, seq_axis=0, batch_axis=1)

        outputs, state = self._cell(
            backwards(inputs), initial_state=initial_state, dtype=dtype, sequence_length=sequence_length, scope=scope
        )
        return backwards(outputs), state


class LSTMBlockWrapper(Layer, abc.ABC):
    """Handles lists, zero states and lengths for a subclass that computes all steps."""

    @property
    @abc.abstractmethod
    def num_units(self) -> int:
        """The size of the output."""

    @abc.abstractmethod
    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Step:
        """The memory and the output at each step."""

    def call(self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None) -> Step:
        steps = _as_tensor(inputs)
        if initial_state is None:
            if dtype is None:
                raise ValueError("give either initial_state or dtype")
            initial_state = [tf1.zeros([size(steps, 1), self.num_units], dtype)] * 2
        first_memory, first_output = initial_state
        memories, outputs = self._call_cell(steps, first_memory, first_output, steps.dtype, sequence_length)
        if sequence_length is None:
            return _shaped_like(inputs, outputs), LSTMStateTuple(memories[-1], outputs[-1])

        lengths = tf1.cast(sequence_length, tf1.int32)
        alive = tf1.transpose(tf1.sequence_mask(lengths, size(steps, 0), steps.dtype))
        outputs *= tf1.expand_dims(alive, 2)
        ends = tf1.stack([lengths, tf1.range(size(steps, 1))], axis=1)
        final = (
            tf1.gather_nd(tf1.concat([[first], later], axis=0), ends)
            for first, later in zip(initial_state, (memories, outputs))
        )
        return _shaped_like(inputs, outputs), LSTMStateTuple(*final)


class LSTMBlockFusedCell(BlockLSTMWeights, LSTMBlockWrapper):
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: Optional[float] = None,
        use_peephole: bool = False,
        reuse: Any = None,
        dtype: Any = None,
        name: str = "lstm_fused_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self._configure(num_units, forget_bias, cell_clip, use_peephole)

    @property
    def num_units(self) -> int:
        return self._num_units

    def build(self, input_shape: Any) -> None:
        super().build(input_shape[0] if isinstance(input_shape, list) else input_shape)

    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Step:
        longest = size(inputs, 0) if sequence_length is None else tf1.reduce_max(sequence_length)
        write, forget, read = self._peepholes if self._use_peephole else [tf1.zeros([self._num_units], dtype)] * 3
        result = tf1.raw_ops.BlockLSTM(
            seq_len_max=tf1.cast(longest, tf1.int64),
            x=inputs,
            cs_prev=initial_cell_state,
            h_prev=initial_output,
            w=self._kernel,
            b=self._bias,
            wci=write,
            wcf=forget,
            wco=read,
            forget_bias=self._forget_bias,
            cell_clip=self._cell_clip,
            use_peephole=self._use_peephole,
        )
        return result.cs, result.h
