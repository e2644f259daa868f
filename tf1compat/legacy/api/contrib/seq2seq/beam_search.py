"""Beam search, with the length and coverage penalties of Wu and others (2016)."""

import math
from operator import attrgetter
from typing import NamedTuple, Optional, Sequence, Tuple

from tf1compat import changes
from tf1compat.aliases import Cell, DType, Layer, Nested, State, Tensor, TensorLike
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.legacy.api.contrib.seq2seq.attention_wrapper import AttentionWrapperState
from tf1compat.legacy.api.contrib.seq2seq.beams import Beams, gather_tree, gather_tree_from_array
from tf1compat.legacy.api.contrib.seq2seq.decoding import CellDecoder, DecoderStart, DecoderStep
from tf1compat.legacy.api.contrib.seq2seq.helpers import Embedding, _embedding_function
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.legacy.shapes import of_rank, size
from tf1compat.locations import warn


class BeamSearchDecoderState(NamedTuple):
    cell_state: State
    log_probs: Tensor
    finished: Tensor
    lengths: Tensor
    accumulated_attention_probs: Nested = ()


class BeamSearchDecoderOutput(NamedTuple):
    scores: Tensor
    predicted_ids: Tensor
    parent_ids: Tensor


class FinalBeamSearchDecoderOutput(NamedTuple):
    predicted_ids: Tensor
    beam_search_decoder_output: BeamSearchDecoderOutput


class BeamSearchDecoder(CellDecoder):
    @op_count_of_1_15
    def __init__(
        self,
        cell: Cell,
        embedding: Embedding,
        start_tokens: TensorLike,
        end_token: TensorLike,
        initial_state: State,
        beam_width: int,
        output_layer: Optional[Layer] = None,
        length_penalty_weight: TensorLike = 0.0,
        coverage_penalty_weight: TensorLike = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        super().__init__(cell, output_layer)
        if not changes.BEAM_SEARCH_REPAIRED.happened:
            warn(
                KnownDifferenceWarning(
                    f"BeamSearchDecoder works as in 1.5 and later: {changes.BEAM_SEARCH_REPAIRED.what}"
                )
            )
        self._embedding_fn, self._beam_width = _embedding_function(embedding), beam_width
        self._length_penalty_weight, self._coverage_penalty_weight = length_penalty_weight, coverage_penalty_weight
        self._reorder_tensor_arrays = reorder_tensor_arrays
        self._end_token = of_rank(end_token, "end_token", 0, dtype=tf1.int32)
        first_tokens = of_rank(start_tokens, "start_tokens", 1, dtype=tf1.int32)
        self._batch_size = tf1.size(start_tokens)
        self._beams = Beams(self._batch_size, beam_width)
        self._initial_cell_state = self._beams.split(initial_state)
        self._start_tokens = tf1.tile(tf1.expand_dims(first_tokens, 1), [1, beam_width])
        self._start_inputs = self._embedding_fn(self._start_tokens)
        self._dtype = tf1.nest.flatten(initial_state)[0].dtype
        # All beams start alike, so all but the first are ruled out; otherwise they would stay alike.
        self._finished = self._by_beam(False, True, tf1.bool)

    def _by_beam(self, first: TensorLike, others: TensorLike, dtype: DType) -> Tensor:
        return tf1.one_hot(tf1.zeros([self._batch_size], tf1.int32), self._beam_width, first, others, dtype=dtype)

    batch_size = property(attrgetter("_batch_size"))
    tracks_own_finished = True

    @property
    def output_size(self) -> Nested:
        return BeamSearchDecoderOutput(*[tf1.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> Nested:
        return BeamSearchDecoderOutput(self._dtype, tf1.int32, tf1.int32)

    def initialize(self, name: Optional[str] = None) -> DecoderStart:
        log_probs = self._by_beam(tf1.constant(0, self._dtype), tf1.constant(-math.inf, self._dtype), self._dtype)
        lengths = tf1.zeros([self._batch_size, self._beam_width], tf1.int64)
        attended = _mean_alignments(self._initial_cell_state) if self._tracks_coverage else ()
        state = BeamSearchDecoderState(self._initial_cell_state, log_probs, self._finished, lengths, attended)
        return self._finished, self._start_inputs, state

    def step(self, time: Tensor, inputs: Nested, state: State, name: Optional[str] = None) -> DecoderStep:
        with tf1.name_scope(name, "BeamSearchDecoderStep"):
            stepped = self._cell(self._beams.merge(inputs), self._beams.merge(state.cell_state))
            outputs, cell_state = self._beams.split(stepped)
            chosen, state = self._extend(state._replace(cell_state=cell_state), self._logits(outputs))
            done = tf1.reduce_all(state.finished)
            inputs = tf1.cond(done, lambda: self._start_inputs, lambda: self._embedding_fn(chosen.predicted_ids))
        return chosen, state, inputs, state.finished

    def finalize(self, outputs: Nested, final_state: State, sequence_lengths: Tensor) -> Tuple[Nested, State]:
        def in_final_order(value: Nested) -> Nested:
            if not (self._reorder_tensor_arrays and isinstance(value, tf1.TensorArray) and self._is_per_beam(value)):
                return value
            # TF1 checked one axis or two here. The reshaping fails on a wrong shape anyway.
            count_unbuilt(11 if value.element_shape.ndims == 1 else 24)
            return gather_tree_from_array(value.stack(), outputs.parent_ids, final_state.lengths)

        longest = tf1.to_int32(tf1.reduce_max(final_state.lengths, 1))
        ids = gather_tree(outputs.predicted_ids, outputs.parent_ids, longest, self._end_token)
        cell_state = tf1.nest.map_structure(in_final_order, final_state.cell_state)
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state._replace(cell_state=cell_state)

    def _is_per_beam(self, array: "tf1.TensorArray") -> bool:
        """Return whether TensorFlow sorted this array by beam, which it did only if some size was unknown."""
        if not array.element_shape.ndims:
            return False
        rows, *rest = array.element_shape.as_list()
        wanted = self._beams.known_rows
        return wanted is None or rows is None or (rows == wanted and rest[:1] in ([], [None]))

    @property
    def _tracks_coverage(self) -> bool:
        return not _is_zero(self._coverage_penalty_weight)

    def _extend(self, beams: BeamSearchDecoderState, logits: Tensor) -> Tuple[Nested, BeamSearchDecoderState]:
        """Try every word after every beam, and keep the best of those candidates."""
        words, width, running = size(logits, -1), self._beam_width, ~beams.finished
        log_probs = tf1.expand_dims(beams.log_probs, 2) + self._gains(logits, beams.finished)
        scores = log_probs / tf1.cast(self._length_penalty(beams.lengths, running, words), logits.dtype)
        attended = ()
        if self._tracks_coverage:
            latest = _mean_alignments(beams.cell_state) * tf1.expand_dims(tf1.cast(running, logits.dtype), 2)
            attended = beams.accumulated_attention_probs + latest
            penalty = _log_coverage(attended) * tf1.cast(beams.finished, logits.dtype) * self._coverage_penalty_weight
            scores += tf1.expand_dims(penalty, 2)
        else:
            count_unbuilt(1)  # The weight was made a constant all the same.

        best_scores, best = tf1.nn.top_k(tf1.reshape(scores, [self._batch_size, -1]), width)
        for tensor in best_scores, best:
            tensor.set_shape([self._beams.known_batch_size, width])
        parents, ids = best // words, best % words
        count_unbuilt(3)  # TF1 divided in floating point, and cast back.
        was_finished = self._beams.pick(beams.finished, parents, width)
        return BeamSearchDecoderOutput(best_scores, ids, parents), BeamSearchDecoderState(
            cell_state=self._beams.follow(beams.cell_state, parents),
            log_probs=self._beams.pick(log_probs, best, width * words),
            finished=was_finished | tf1.equal(ids, self._end_token),
            lengths=self._beams.pick(beams.lengths, parents, width) + tf1.to_int64(~was_finished),
            accumulated_attention_probs=self._beams.follow(attended, parents),
        )

    def _gains(self, logits: Tensor, finished: Tensor) -> Tensor:
        """Return the log-probability of each word. A finished beam can only repeat the end token, at no cost."""
        log_probs = tf1.nn.log_softmax(logits)
        words, free = tf1.shape(log_probs)[2], tf1.zeros([], logits.dtype)
        after_end = tf1.one_hot(self._end_token, words, free, logits.dtype.min, dtype=logits.dtype)
        after_end = tf1.tile(tf1.reshape(after_end, [1, 1, -1]), tf1.concat([tf1.shape(finished), [1]], axis=0))
        return tf1.where(tf1.tile(tf1.expand_dims(finished, 2), [1, 1, words]), after_end, log_probs)

    def _length_penalty(self, lengths: Tensor, running: Tensor, words: TensorLike) -> TensorLike:
        """Return what divides the score of each candidate. The end token adds nothing to a length."""
        ends = tf1.fill([self._batch_size, self._beam_width], self._end_token)
        added = tf1.one_hot(ends, words, 0, 1, dtype=tf1.int64) * tf1.expand_dims(tf1.to_int64(running), 2)
        lengths = tf1.expand_dims(lengths, 2) + added
        weight = tf1.convert_to_tensor(self._length_penalty_weight, tf1.float32)
        return 1.0 if tf1.get_static_value(weight) == 0 else (5.0 + tf1.to_float(lengths)) ** weight / 6.0**weight


def _is_zero(weight: TensorLike) -> bool:
    return not tf1.is_tensor(weight) and weight == 0


def _log_coverage(attended: Tensor) -> Tensor:
    """Return the coverage penalty. Steps that got no attention at all are taken for padding, and cost nothing."""
    padded = tf1.where(tf1.equal(attended, 0), tf1.ones_like(attended), attended)
    return tf1.reduce_sum(tf1.log(tf1.minimum(padded, 1)), 2)


def _mean_alignments(cell_state: State) -> Tensor:
    def mean(tensors: Sequence[Tensor]) -> Tensor:
        return tf1.reduce_mean(tf1.concat([tf1.expand_dims(tensor, -1) for tensor in tensors], axis=-1), -1)

    layers = cell_state if isinstance(cell_state, (list, tuple)) else []
    if isinstance(cell_state, AttentionWrapperState):
        layers = [cell_state]
    found = [state for state in layers if isinstance(state, AttentionWrapperState)]
    if not found:
        raise ValueError("coverage_penalty_weight needs a cell with an AttentionWrapper")
    means = [mean(state.alignments) if isinstance(state.alignments, tuple) else state.alignments for state in found]
    return means[0] if len(means) == 1 else mean(means)
