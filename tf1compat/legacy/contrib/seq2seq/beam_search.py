"""Beam search, with the length and coverage penalties of Wu and others (2016)."""

import math
from typing import Any, NamedTuple, Optional, Tuple

from tf1compat.emulation import Change
from tf1compat.errors import KnownDifferenceWarning
from tf1compat.legacy.contrib.seq2seq.attention_wrapper import AttentionWrapperState
from tf1compat.legacy.contrib.seq2seq.beams import Beams, gather_tree, gather_tree_from_array, pick
from tf1compat.legacy.contrib.seq2seq.decoding import CellDecoder
from tf1compat.legacy.contrib.seq2seq.helpers import embedding_function
from tf1compat.legacy.contrib.shapes import of_rank, size
from tf1compat.legacy.namespace import tf1
from tf1compat.locations import warn

__all__ = ["BeamSearchDecoder", "BeamSearchDecoderOutput", "BeamSearchDecoderState", "FinalBeamSearchDecoderOutput"]

SEARCH_REPAIRED = Change("1.5", "beam search tracks finished beams correctly, and pads with the end token, not -1")


class BeamSearchDecoderState(NamedTuple):
    cell_state: Any
    log_probs: Any
    finished: Any
    lengths: Any
    accumulated_attention_probs: Any = ()


class BeamSearchDecoderOutput(NamedTuple):
    scores: Any
    predicted_ids: Any
    parent_ids: Any


class FinalBeamSearchDecoderOutput(NamedTuple):
    predicted_ids: Any
    beam_search_decoder_output: BeamSearchDecoderOutput


class BeamSearchDecoder(CellDecoder):
    def __init__(
        self,
        cell: Any,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        initial_state: Any,
        beam_width: int,
        output_layer: Any = None,
        length_penalty_weight: Any = 0.0,
        coverage_penalty_weight: Any = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        super().__init__(cell, output_layer)
        if not SEARCH_REPAIRED.happened:
            warn(KnownDifferenceWarning(f"BeamSearchDecoder works as in 1.5 and later: {SEARCH_REPAIRED.what}"))
        self._embedding_fn, self._beam_width = embedding_function(embedding), beam_width
        self._length_penalty_weight, self._coverage_penalty_weight = length_penalty_weight, coverage_penalty_weight
        self._reorder_tensor_arrays = reorder_tensor_arrays
        self._end_token = of_rank(end_token, "end_token", 0, dtype=tf1.int32)
        start_tokens = of_rank(start_tokens, "start_tokens", 1, dtype=tf1.int32)
        self._batch_size = tf1.size(start_tokens)
        self._beams = Beams(self._batch_size, beam_width)
        self._start_tokens = tf1.tile(start_tokens[:, None], [1, beam_width])
        self._start_inputs = self._embedding_fn(self._start_tokens)
        self._initial_cell_state = self._beams.split(initial_state)
        self._dtype = tf1.nest.flatten(initial_state)[0].dtype

    @property
    def batch_size(self) -> Any:
        return self._batch_size

    @property
    def tracks_own_finished(self) -> bool:
        return True

    @property
    def output_size(self) -> Any:
        return BeamSearchDecoderOutput(*[tf1.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> Any:
        return BeamSearchDecoderOutput(self._dtype, tf1.int32, tf1.int32)

    def initialize(self, name: Optional[str] = None) -> Tuple[Any, Any, Any]:
        # All beams start alike, so all but the first are ruled out; otherwise they would stay alike.
        zeros = tf1.zeros_like(self._start_tokens)
        spare = zeros + tf1.range(self._beam_width) > 0
        log_probs = tf1.cast(zeros, self._dtype) + ([0.0] + [-math.inf] * (self._beam_width - 1))
        attended = _mean_alignments(self._initial_cell_state) if self._tracks_coverage else ()
        state = BeamSearchDecoderState(self._initial_cell_state, log_probs, spare, tf1.to_int64(zeros), attended)
        return spare, self._start_inputs, state

    def step(self, time: Any, inputs: Any, state: Any, name: Optional[str] = None) -> Tuple[Any, Any, Any, Any]:
        with tf1.name_scope(name, "BeamSearchDecoderStep"):
            stepped = self._cell(self._beams.merge(inputs), self._beams.merge(state.cell_state))
            outputs, cell_state = self._beams.split(stepped)
            chosen, state = self._extend(state._replace(cell_state=cell_state), self._logits(outputs))
            inputs = tf1.cond(
                tf1.reduce_all(state.finished),
                lambda: self._start_inputs,
                lambda: self._embedding_fn(chosen.predicted_ids),
            )
        return chosen, state, inputs, state.finished

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Tuple[Any, Any]:
        def in_final_order(value: Any) -> Any:
            if not (self._reorder_tensor_arrays and isinstance(value, tf1.TensorArray) and self._is_per_beam(value)):
                return value
            return gather_tree_from_array(value.stack(), outputs.parent_ids, final_state.lengths)

        longest = tf1.to_int32(tf1.reduce_max(final_state.lengths, 1))
        ids = gather_tree(outputs.predicted_ids, outputs.parent_ids, longest, self._end_token)
        cell_state = tf1.nest.map_structure(in_final_order, final_state.cell_state)
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state._replace(cell_state=cell_state)

    def _is_per_beam(self, array: Any) -> bool:
        """Whether TensorFlow sorted this array and so returned a tensor: only if some size was unknown."""
        if not array.element_shape.ndims:
            return False
        rows, *rest = array.element_shape.as_list()
        batch = tf1.get_static_value(self._batch_size)
        return batch is None or rows is None or (rows == batch * self._beam_width and rest[:1] in ([], [None]))

    @property
    def _tracks_coverage(self) -> bool:
        return not _is_zero(self._coverage_penalty_weight)

    def _extend(self, beams: BeamSearchDecoderState, logits: Any) -> Tuple[Any, BeamSearchDecoderState]:
        """Try every word after every beam, and keep the best of those candidates."""
        words, dtype = size(logits, -1), logits.dtype
        is_end = tf1.equal(tf1.range(words), self._end_token)
        running = ~beams.finished
        # A finished beam can only repeat the end token, at no cost.
        after_end = tf1.cast(~is_end, dtype) * dtype.min
        gains = tf1.where_v2(running[:, :, None], tf1.nn.log_softmax(logits), after_end)
        log_probs = scores = beams.log_probs[:, :, None] + gains
        if not _is_zero(self._length_penalty_weight):
            lengths = beams.lengths[:, :, None] + tf1.to_int64(running[:, :, None] & ~is_end)
            weight = self._length_penalty_weight
            scores /= tf1.cast((5.0 + tf1.to_float(lengths)) ** weight / 6.0**weight, dtype)
        if self._tracks_coverage:
            latest = _mean_alignments(beams.cell_state) * tf1.cast(running, dtype)[:, :, None]
            attended = beams.accumulated_attention_probs + latest
            beams = beams._replace(accumulated_attention_probs=attended)
            penalty = _log_coverage(attended) * tf1.cast(beams.finished, dtype) * self._coverage_penalty_weight
            scores += penalty[:, :, None]

        flat = [size(logits, 0), self._beam_width * words]
        best_scores, best = tf1.nn.top_k(tf1.reshape(scores, flat), self._beam_width)
        parents, ids = best // words, best % words
        kept = self._beams.follow(beams, parents)
        return BeamSearchDecoderOutput(best_scores, ids, parents), kept._replace(
            log_probs=pick(tf1.reshape(log_probs, flat), best),
            finished=kept.finished | tf1.equal(ids, self._end_token),
            lengths=kept.lengths + tf1.to_int64(~kept.finished),
        )


def _is_zero(weight: Any) -> bool:
    return not tf1.is_tensor(weight) and weight == 0


def _log_coverage(attended: Any) -> Any:
    """Steps that got no attention at all are taken for padding, and cost nothing."""
    capped = tf1.where(tf1.equal(attended, 0), tf1.ones_like(attended), tf1.minimum(attended, 1))
    return tf1.reduce_sum(tf1.log(capped), 2)


def _mean_alignments(cell_state: Any) -> Any:
    def mean(tensors: Any) -> Any:
        return tf1.add_n(tensors) / len(tensors)

    layers = [cell_state] if isinstance(cell_state, AttentionWrapperState) else cell_state
    found = [it for it in layers if isinstance(it, AttentionWrapperState)] if isinstance(layers, (list, tuple)) else []
    if not found:
        raise ValueError("coverage_penalty_weight needs a cell with an AttentionWrapper")
    return mean([mean(tf1.nest.flatten(state.alignments)) for state in found])
