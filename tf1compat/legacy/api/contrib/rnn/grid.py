"""LSTM cells for spectrograms, which also recur along the frequency axis within each time step."""

import collections
from typing import Any, Dict, List, Optional, Sequence, Tuple, cast

from tf1compat.aliases import Activation, DType, Function, Nested, Reuse, State, Step, Tensor, TensorLike, Variable
from tf1compat.legacy.api.contrib.rnn import base
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, PlainState, clip, columns, split
from tf1compat.legacy.api.contrib.rnn.linear import joined
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth, size


class _FrequencyCell(base.PreLayerCell, ContribCell):
    """The base of these cells. As in TensorFlow, `initializer` has no effect on them."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Optional[float] = None,
        initializer: object = None,
        num_unit_shards: int = 1,
        forget_bias: float = 1.0,
        feature_size: Optional[int] = None,
        frequency_skip: Optional[int] = 1,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._use_peepholes, self._cell_clip = num_units, use_peepholes, cell_clip
        self._shards, self._forget_bias = num_unit_shards, forget_bias
        self._feature_size, self._frequency_skip = cast(int, feature_size), cast(int, frequency_skip)

    def _clipped(self, memory: Tensor) -> Tensor:
        return clip(memory, self._cell_clip)

    def _bands(self, inputs: Tensor, start: int, end: int) -> List[Tensor]:
        firsts = range(start, end - self._feature_size + 1, self._frequency_skip)
        return [columns(inputs, first, self._feature_size) for first in firsts]

    def _gate_map(self, suffix: str, gates: int, dtype: DType) -> Function:
        """Return the function from [band, output at the last time, output of the last band] to the gates' logits."""
        rows, width = self._feature_size + 2 * self._num_units, gates * self._num_units
        kernel = base.sharded_matrix(f"W{suffix}", rows, width, dtype, self._shards)
        bias = base.zero_bias(f"B{suffix}", width, dtype)
        return lambda joined_inputs: split(tf1.nn.xw_plus_b(joined_inputs, kernel, bias), gates)

    def _band_state(self, state: State, band: int) -> List[Tensor]:
        """Return the memory and the output of one band, from a state that is one matrix."""
        return [columns(state, (2 * band + part) * self._num_units, self._num_units) for part in (0, 1)]


class TimeFreqLSTMCell(PlainState, _FrequencyCell):
    """An LSTM over the bands. As in TensorFlow, its sizes are those of one band, though it handles all of them."""

    @property
    def state_size(self) -> int:
        return 2 * self._num_units

    def call(self, inputs: Tensor, state: State) -> Step:
        bands, logits = self._bands(inputs, 0, depth(inputs)), self._gate_map("", 4, inputs.dtype)
        names = ("W_I_diag", "W_F_diag", "W_O_diag")
        peepholes = base.peephole_variables(self._use_peepholes, self._num_units, inputs.dtype, names)
        below = tf1.zeros([size(inputs, 0), self._num_units], inputs.dtype)
        outputs: List[Tensor] = []
        states: List[Tensor] = []
        for index, band in enumerate(bands):
            memory, before = self._band_state(state, index)
            gates = logits(tf1.concat([band, before, below], axis=1))
            memory, below = base.lstm_step(gates, memory, self._forget_bias, None, peepholes, self._clipped)
            outputs, states = [joined([*outputs, below])], [joined([*states, memory, below])]
        return outputs[0], states[0]


class GridLSTMCell(_FrequencyCell):
    """A cell that keeps one memory along time and another along frequency."""

    _DIRECTIONS: Tuple[str, ...] = ("",)

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        share_time_frequency_weights: bool = False,
        cell_clip: Optional[float] = None,
        initializer: object = None,
        num_unit_shards: int = 1,
        forget_bias: float = 1.0,
        feature_size: Optional[int] = None,
        frequency_skip: Optional[int] = None,
        num_frequency_blocks: Optional[Sequence[int]] = None,
        start_freqindex_list: Optional[Sequence[int]] = None,
        end_freqindex_list: Optional[Sequence[int]] = None,
        couple_input_forget_gates: bool = False,
        state_is_tuple: bool = True,
        reuse: Reuse = None,
    ) -> None:
        super().__init__(
            num_units, use_peepholes, cell_clip, None, num_unit_shards, forget_bias, feature_size, frequency_skip, reuse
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
    def state_size(self) -> Nested:
        return self.state_tuple_type(*[self._num_units] * self._parts) if self._state_is_tuple else self.output_size

    @property
    def output_size(self) -> int:
        return self._num_units * self._parts

    def call(self, inputs: Tensor, state: State) -> Step:
        outputs, states = self._sweep(size(inputs, 0), self._blocks(inputs, depth(inputs)), state)
        state = self.state_tuple_type(*states) if self._state_is_tuple else tf1.concat(states, axis=1)
        return tf1.concat(outputs, axis=1), state

    def _blocks(self, inputs: Tensor, width: int, shift: int = 0) -> List[List[Tensor]]:
        """Return the bands of each block of frequencies."""
        blocks = [self._bands(inputs, start + shift, end + shift) for start, end in self._ranges or [(0, width)]]
        if [len(bands) for bands in blocks] != self._band_counts:
            raise ValueError(f"the input makes {[len(bands) for bands in blocks]} bands, not {self._band_counts}")
        return blocks

    def _sweep(self, rows: TensorLike, blocks: List[List[Tensor]], state: State) -> Tuple[List[Tensor], List[Tensor]]:
        outputs: List[Tensor] = []
        states: List[Tensor] = []
        for block, bands in enumerate(blocks):
            dtype = bands[0].dtype
            gate_maps, (along_frequency, along_time) = self._block_weights(block, dtype)
            memory, below = (tf1.zeros([rows, self._num_units], dtype) for _ in range(2))
            for index, band in enumerate(bands):
                # A flat state is read from its start again for each block, as in TensorFlow.
                past = state[len(states) : len(states) + 2] if self._state_is_tuple else self._band_state(state, index)
                past_memory, past_output = past
                joined_inputs = tf1.concat([band, past_output, below], axis=1)
                logits = [gate_map(joined_inputs) for gate_map in gate_maps]
                old = memory, past_memory
                new = along_frequency.remember(logits[0], old, 0), along_time.remember(logits[-1], old, 1)
                memory, below = new[0], along_frequency.read(logits[0], new, 0)
                now = along_time.read(logits[-1], new, 1)
                outputs += [now, below]
                states += [new[1], now]
        return outputs, states

    def _block_weights(self, block: int, dtype: DType) -> Tuple[List[Function], Tuple["_Axis", "_Axis"]]:
        """Make the gate maps of a block (one, if the axes share it) and its two axes."""
        names, gates = ["freq"] if self._shared else ["freq", "time"], "IO" if self._coupled else "FIO"
        gate_maps = [self._gate_map(f"_{name[0]}_{block}", len(gates) + 1, dtype) for name in names]

        def make_axis(name: str) -> _Axis:
            shape = [self._num_units]
            peepholes = {
                gate: [tf1.get_variable(f"W_{gate}_diag_{name}{axis}_{block}", shape, dtype) for axis in "ft"]
                for gate in (gates if self._use_peepholes else "")
            }
            return _Axis(peepholes, None if self._coupled else self._forget_bias, self._clipped)

        axes = [make_axis(name) for name in names]
        return gate_maps, (axes[0], axes[-1])


class _Axis:
    """The LSTM along one axis of the grid. Its gates peep at both memories: (along frequency, along time)."""

    def __init__(self, peepholes: Dict[str, List[Variable]], forget_bias: Optional[float], clipped: Activation) -> None:
        self._peepholes, self._forget_bias, self._clipped = peepholes, forget_bias, clipped

    def _gate(self, name: str, logit: Tensor, memories: Sequence[Tensor]) -> Tensor:
        peeps = (peephole * memory for peephole, memory in zip(self._peepholes.get(name, ()), memories))
        return tf1.sigmoid(sum(peeps, logit))

    def remember(self, logits: List[Tensor], memories: Sequence[Tensor], own: int) -> Tensor:
        write = self._gate("I", logits[0], memories)
        keep = 1 - write if self._forget_bias is None else self._gate("F", logits[2] + self._forget_bias, memories)
        return self._clipped(keep * memories[own] + write * tf1.tanh(logits[1]))

    def read(self, logits: List[Tensor], memories: Sequence[Tensor], own: int) -> Tensor:
        return self._gate("O", logits[-1], memories) * tf1.tanh(memories[own])


class BidirectionalGridLSTMCell(GridLSTMCell):
    """A grid cell that also sweeps the bands from high to low, on an input shifted by `backward_slice_offset`."""

    _DIRECTIONS = ("fwd_", "bwd_")

    def __init__(self, *args: Any, backward_slice_offset: int = 0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._offset = int(backward_slice_offset)

    def call(self, inputs: Tensor, state: State) -> Step:
        rows, width, half = size(inputs, 0), depth(inputs), self._parts // 2
        blocks = shifted = self._blocks(inputs, width)
        if self._offset:
            before, after = max(-self._offset, 0), max(self._offset, 0)
            shifted = self._blocks(tf1.pad(inputs, [[0, 0], [before, after]]), width, after)
        with tf1.variable_scope("fwd"):
            outputs, states = self._sweep(rows, blocks, state[:half])
        with tf1.variable_scope("bwd"):
            more_outputs, more_states = self._sweep(rows, [bands[::-1] for bands in shifted], state[half:])
        return tf1.concat(outputs + more_outputs, axis=1), self.state_tuple_type(*states, *more_states)
