"""The decoding loop, and the decoder that takes one sample at each step."""

import abc
import contextlib
from typing import Any, NamedTuple, Optional, Tuple

from tf1compat import changes
from tf1compat._tf import contrib as private
from tf1compat.aliases import Cell, DType, Layer, Nested, Scope, Shape, State, Tensor, TensorLike
from tf1compat.legacy.api.contrib.seq2seq.helpers import Helper
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import of_rank

__all__ = ["BasicDecoder", "BasicDecoderOutput", "Decoder", "dynamic_decode"]


_map = tf1.nest.map_structure

#: Which rows have finished, the first inputs and the first state.
DecoderStart = Tuple[Tensor, Nested, State]
#: The outputs, the next state, the next inputs and which rows have finished.
DecoderStep = Tuple[Nested, State, Nested, Tensor]


class Decoder(abc.ABC):
    batch_size: Any
    output_size: Any
    output_dtype: Any
    #: Whether a finished row can be unfinished again, as when beams change places.
    tracks_own_finished = False

    @abc.abstractmethod
    def initialize(self, name: Optional[str] = None) -> DecoderStart: ...

    @abc.abstractmethod
    def step(self, time: Tensor, inputs: Nested, state: State, name: Optional[str] = None) -> DecoderStep: ...

    def finalize(self, outputs: Nested, final_state: State, sequence_lengths: Tensor) -> Tuple[Nested, State]:
        return outputs, final_state


class _LoopState(NamedTuple):
    time: Tensor
    written: Nested
    state: State
    inputs: Nested
    finished: Tensor
    lengths: Tensor


@op_count_of_1_15
def dynamic_decode(
    decoder: Decoder,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: Optional[TensorLike] = None,
    parallel_iterations: int = 32,
    swap_memory: bool = False,
    scope: Scope = None,
) -> Tuple[Nested, ...]:
    """Step `decoder` until every row has finished, and return the outputs, the final state and the lengths."""
    if not isinstance(decoder, Decoder):
        raise TypeError(f"dynamic_decode needs a tf.contrib.seq2seq.Decoder, not {type(decoder).__name__}")
    with tf1.variable_scope(scope, "decoder") as variable_scope:
        if variable_scope.caching_device is None and not (tf1.executing_eagerly() or private.building_while_loop()):
            variable_scope.set_caching_device(lambda op: op.device)
        if maximum_iterations is not None:
            maximum_iterations = of_rank(maximum_iterations, "maximum_iterations", 0, dtype=tf1.int32)
        finished, inputs, state = decoder.initialize()
        rows, layout = decoder.batch_size, (decoder.output_size, decoder.output_dtype)
        zeros = _map(lambda size, dtype: private.zero_state_tensors(size, rows, dtype), *layout)
        arrays = _map(lambda size, dtype: _array_of(rows, size, dtype), *layout)
        if maximum_iterations is not None:
            finished = tf1.logical_or(finished, maximum_iterations <= 0)
        end = tf1.while_loop(
            lambda *variables: ~tf1.reduce_all(_LoopState(*variables).finished),
            lambda *variables: tuple(_advance(decoder, _LoopState(*variables), zeros if impute_finished else None)),
            (tf1.constant(0), arrays, state, inputs, finished, tf1.zeros_like(finished, tf1.int32)),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=maximum_iterations,
        )
        end = _LoopState(*end)
        outputs, state = _map(lambda array: array.stack(), end.written), end.state
        with contextlib.suppress(NotImplementedError):  # How old decoders say that they have nothing to add.
            outputs, state = decoder.finalize(outputs, state, end.lengths)
        if not output_time_major:
            outputs = _map(private.transpose_batch_time, outputs)
    return (outputs, state, end.lengths) if changes.DECODE_RETURNS_LENGTHS.happened else (outputs, state)


def _array_of(rows: TensorLike, size: Shape, dtype: DType) -> "tf1.TensorArray":
    shape = None
    if isinstance(size, tf1.TensorShape) and size.ndims != 0:
        shape = tf1.TensorShape([tf1.get_static_value(tf1.convert_to_tensor(rows))]).concatenate(size)
    return tf1.TensorArray(dtype, size=0, dynamic_size=True, element_shape=shape)


def _advance(decoder: Decoder, now: _LoopState, zeros: Nested) -> _LoopState:
    """Take one step. With `zeros`, rows that have finished give those as their outputs and keep their state."""
    outputs, state, inputs, finished = decoder.step(now.time, now.inputs, now.state)

    def hold(old: Nested, new: Nested) -> Nested:
        if isinstance(old, tf1.TensorArray):
            return new
        new.set_shape(old.shape)
        return new if new.shape.ndims == 0 else tf1.where(now.finished, old, new)

    if zeros is not None:
        outputs = _map(lambda zero, output: tf1.where(now.finished, zero, output), zeros, outputs)
        state = _map(hold, now.state, state)
    return _LoopState(
        time=now.time + 1,
        written=_map(lambda array, output: array.write(now.time, output), now.written, outputs),
        state=state,
        inputs=inputs,
        finished=finished if decoder.tracks_own_finished else tf1.logical_or(finished, now.finished),
        lengths=tf1.where(~now.finished, tf1.fill(tf1.shape(now.lengths), now.time + 1), now.lengths),
    )


class CellDecoder(Decoder):
    """A decoder that runs a cell, and then perhaps a layer that turns its output into logits."""

    def __init__(self, cell: Cell, output_layer: Optional[Layer]) -> None:
        private.assert_like_rnncell("cell", cell)
        if output_layer is not None and not hasattr(output_layer, "compute_output_shape"):
            raise TypeError(f"output_layer must be a layer such as tf.layers.Dense, not {type(output_layer).__name__}")
        self._cell, self._output_layer = cell, output_layer

    def _logits(self, outputs: Nested) -> Nested:
        return outputs if self._output_layer is None else self._output_layer(outputs)

    def _rnn_output_size(self) -> Nested:
        if self._output_layer is None:
            return self._cell.output_size
        batched = _map(tf1.TensorShape([None]).concatenate, self._cell.output_size)
        return _map(lambda shape: shape[1:], self._output_layer.compute_output_shape(batched))


class BasicDecoderOutput(NamedTuple):
    rnn_output: Nested
    sample_id: Tensor


class BasicDecoder(CellDecoder):
    def __init__(self, cell: Cell, helper: Helper, initial_state: State, output_layer: Optional[Layer] = None) -> None:
        super().__init__(cell, output_layer)
        self._helper, self._initial_state = helper, initial_state

    @property
    def batch_size(self) -> Tensor:
        return self._helper.batch_size

    @property
    def output_size(self) -> Nested:
        return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self) -> Nested:
        dtype = tf1.nest.flatten(self._initial_state)[0].dtype
        return BasicDecoderOutput(_map(lambda _: dtype, self._rnn_output_size()), self._helper.sample_ids_dtype)

    def initialize(self, name: Optional[str] = None) -> DecoderStart:
        finished, inputs = self._helper.initialize()
        return finished, inputs, self._initial_state

    def step(self, time: Tensor, inputs: Nested, state: State, name: Optional[str] = None) -> DecoderStep:
        with tf1.name_scope(name, "BasicDecoderStep"):
            outputs, state = self._cell(inputs, state)
            now = {"time": time, "outputs": self._logits(outputs), "state": state}
            sample_ids = self._helper.sample(**now)
            finished, inputs, state = self._helper.next_inputs(sample_ids=sample_ids, **now)
        return BasicDecoderOutput(now["outputs"], sample_ids), state, inputs, finished
