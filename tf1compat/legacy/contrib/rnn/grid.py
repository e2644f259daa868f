"""LSTM cells for spectrograms, which also recur along the frequency axis within each time step."""

import collections
from typing import Any, List, Optional, Sequence, Tuple

from tf1compat.legacy.contrib.rnn import base
from tf1compat.legacy.contrib.rnn.base import RNNCell, Step, clip, split
from tf1compat.legacy.contrib.shapes import depth
from tf1compat.legacy.namespace import tf1

__all__ = ["BidirectionalGridLSTMCell", "GridLSTMCell", "TimeFreqLSTMCell"]


class _FrequencyCell(base.OlderThanLayers, RNNCell):
    """`initializer` has no effect on these cells, as in TensorFlow."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Optional[float] = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: float = 1.0,
        feature_size: Any = None,
        frequency_skip: Any = 1,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._use_peepholes, self._cell_clip = num_units, use_peepholes, cell_clip
        self._shards, self._forget_bias = num_unit_shards, forget_bias
        self._feature_size, self._frequency_skip = feature_size, frequency_skip

    def _bands(self, inputs: Any, start: int, end: int) -> List[Any]:
        firsts = range(start, end - self._feature_size + 1, self._frequency_skip)
        return [inputs[:, first : first + self._feature_size] for first in firsts]

    def _gate_map(self, suffix: str, gates: int, dtype: Any) -> Any:
        """The function from (band, output at the last time, output of the last band) to the logits of the gates."""
        rows, width = self._feature_size + 2 * self._num_units, gates * self._num_units
        kernel = base.sharded_matrix(f"W{suffix}", rows, width, dtype, self._shards)
        bias = base.zero_bias(f"B{suffix}", width, dtype)
        return lambda *parts: split(tf1.nn.xw_plus_b(tf1.concat(parts, axis=1), kernel, bias), gates)

    def _zeros(self, inputs: Any) -> Any:
        return tf1.zeros([tf1.shape(inputs)[0], self._num_units], inputs.dtype)


class TimeFreqLSTMCell(_FrequencyCell):
    """Its sizes are those of one band, as in TensorFlow, although it takes and gives those of all bands."""

    @property
    def state_size(self) -> int:
        return 2 * self._num_units

    @property
    def output_size(self) -> int:
        return self._num_units

    def call(self, inputs: Any, state: Any) -> Step:
        logits, below, units = self._gate_map("", 4, inputs.dtype), self._zeros(inputs), self._num_units
        peepholes = base.peephole_variables(self._use_peepholes, below, ("W_I_diag", "W_F_diag", "W_O_diag"))
        states = []
        for i, band in enumerate(self._bands(inputs, 0, depth(inputs))):
            memory, before = split(state[:, 2 * i * units : 2 * (i + 1) * units], 2)
            memory, below = base.lstm_step(
                logits(band, before, below),
                memory,
                self._forget_bias,
                None,
                peepholes,
                lambda new: clip(new, self._cell_clip),
            )
            states += [memory, below]
        return tf1.concat(states[1::2], axis=1), tf1.concat(states, axis=1)


class GridLSTMCell(_FrequencyCell):
    """Keeps one memory along time and another along frequency."""

    _DIRECTIONS: Tuple[str, ...] = ("",)

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        share_time_frequency_weights: bool = False,
        cell_clip: Optional[float] = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: float = 1.0,
        feature_size: Any = None,
        frequency_skip: Any = None,
        num_frequency_blocks: Optional[Sequence[int]] = None,
        start_freqindex_list: Any = None,
        end_freqindex_list: Any = None,
        couple_input_forget_gates: bool = False,
        state_is_tuple: bool = True,
        reuse: Any = None,
    ) -> None:
        super().__init__(
            num_units,
            use_peepholes,
            cell_clip,
            initializer,
            num_unit_shards,
            forget_bias,
            feature_size,
            frequency_skip,
            reuse,
        )
        if num_frequency_blocks is None:
            raise ValueError("give num_frequency_blocks: how many bands each block of frequencies has")
        self._shared, self._coupled = share_time_frequency_weights, couple_input_forget_gates
        self._band_counts, self._state_is_tuple = list(num_frequency_blocks), state_is_tuple
        self._ranges = list(zip(start_freqindex_list or (), end_freqindex_list or ()))
        fields = [
            f"{direction}state_f{band:02}_b{block:02}_{part}"
            for direction in self._DIRECTIONS
            for block, count in enumerate(self._band_counts)
            for band in range(count)
            for part in "cm"
        ]
        self._parts = len(fields)
        self.state_tuple_type: Any = collections.namedtuple("GridLSTMStateTuple", fields) if state_is_tuple else None

    @property
    def state_size(self) -> Any:
        return self.state_tuple_type(*[self._num_units] * self._parts) if self._state_is_tuple else self.output_size

    @property
    def output_size(self) -> int:
        return self._num_units * self._parts

    def call(self, inputs: Any, state: Any) -> Step:
        outputs, states = self._sweep(inputs, state if self._state_is_tuple else split(state, self._parts))
        state = self.state_tuple_type(*states) if self._state_is_tuple else tf1.concat(states, axis=1)
        return tf1.concat(outputs, axis=1), state

    def _sweep(self, inputs: Any, state: Sequence[Any], order: int = 1) -> Tuple[List[Any], List[Any]]:
        blocks = [self._bands(inputs, *limits)[::order] for limits in self._ranges or [(0, depth(inputs))]]
        if [len(bands) for bands in blocks] != self._band_counts:
            raise ValueError(f"the input makes {[len(it) for it in blocks]} bands, not {self._band_counts}")
        outputs: List[Any] = []
        states: List[Any] = []
        for block, bands in enumerate(blocks):
            along_frequency = self._axis("f", "freq", block, inputs.dtype)
            along_time = along_frequency if self._shared else self._axis("t", "time", block, inputs.dtype)
            memory = below = self._zeros(inputs)
            for band in bands:
                # A flat state is read from its start again for each block, as in TensorFlow.
                at = len(states) - (0 if self._state_is_tuple else 2 * sum(self._band_counts[:block]))
                seen, memories = (band, state[at + 1], below), (memory, state[at])
                memories = along_frequency.remember(seen, memories, 0), along_time.remember(seen, memories, 1)
                memory, below = memories[0], along_frequency.read(seen, memories, 0)
                now = along_time.read(seen, memories, 1)
                outputs += [now, below]
                states += [memories[1], now]
        return outputs, states

    def _axis(self, letter: str, word: str, block: int, dtype: Any) -> "_Axis":
        gates = "IO" if self._coupled else "FIO"
        peepholes = {
            gate: [tf1.get_variable(f"W_{gate}_diag_{word}{of}_{block}", [self._num_units], dtype) for of in "ft"]
            for gate in (gates if self._use_peepholes else "")
        }
        logits = self._gate_map(f"_{letter}_{block}", len(gates) + 1, dtype)
        return _Axis(logits, peepholes, None if self._coupled else self._forget_bias, self._cell_clip)


class _Axis:
    """The LSTM along one axis of the grid. Its gates peep at both memories: (along frequency, along time)."""

    def __init__(self, logits: Any, peepholes: Any, forget_bias: Optional[float], limit: Optional[float]) -> None:
        self._logits, self._peepholes, self._forget_bias, self._limit = logits, peepholes, forget_bias, limit

    def _gate(self, name: str, logit: Any, memories: Any) -> Any:
        return tf1.sigmoid(sum((it * memory for it, memory in zip(self._peepholes.get(name, ()), memories)), logit))

    def remember(self, seen: Any, memories: Any, own: int) -> Any:
        logits = self._logits(*seen)
        write = self._gate("I", logits[0], memories)
        keep = 1 - write if self._forget_bias is None else self._gate("F", logits[2] + self._forget_bias, memories)
        return clip(keep * memories[own] + write * tf1.tanh(logits[1]), self._limit)

    def read(self, seen: Any, memories: Any, own: int) -> Any:
        return self._gate("O", self._logits(*seen)[-1], memories) * tf1.tanh(memories[own])


class BidirectionalGridLSTMCell(GridLSTMCell):
    """Also sweeps the bands from high to low, optionally on an input shifted by `backward_slice_offset`."""

    _DIRECTIONS = ("fwd_", "bwd_")

    def __init__(self, *args: Any, backward_slice_offset: int = 0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._offset = int(backward_slice_offset)

    def call(self, inputs: Any, state: Any) -> Step:
        half, margin = self._parts // 2, abs(self._offset)
        shifted = tf1.pad(inputs, [[0, 0], [margin, margin]])[:, margin + self._offset :][:, : depth(inputs)]
        with tf1.variable_scope("fwd"):
            outputs, states = self._sweep(inputs, state[:half])
        with tf1.variable_scope("bwd"):
            more_outputs, more_states = self._sweep(shifted, state[half:], order=-1)
        return tf1.concat(outputs + more_outputs, axis=1), self.state_tuple_type(*states, *more_states)
