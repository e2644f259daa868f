"""`tf.contrib.crf`: linear-chain conditional random fields.

Scores of tags are [batch, time, tags], and `transition_params[a, b]` is the score of tag b following tag a. The steps
of the algorithms are RNN cells, from which old code also builds decoders of its own.
"""

from typing import Callable, List, Optional, Tuple

import numpy as np

from tf1compat.aliases import DType, Nested, Scope, Tensor, TensorLike
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, PlainState, Step
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import depth, size, static_size


class _ForwardCell(PlainState, ContribCell):
    def __init__(self, transition_params: TensorLike) -> None:
        super().__init__()
        self._transitions = tf1.expand_dims(transition_params, 0)
        self._num_units = depth(self._transitions)

    def _extended(self, paths: Tensor) -> Tensor:
        return tf1.expand_dims(paths, 2) + self._transitions


class CrfForwardRnnCell(_ForwardCell):
    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        state = inputs + tf1.reduce_logsumexp(self._extended(state), 1)
        return state, state


class CrfDecodeForwardRnnCell(_ForwardCell):
    """A step of the Viterbi algorithm, whose output is the best previous tag for each tag."""

    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        paths = self._extended(state)
        return tf1.to_int32(tf1.argmax(paths, 1)), inputs + tf1.reduce_max(paths, 1)


class CrfDecodeBackwardRnnCell(PlainState, ContribCell):
    """A step that follows the best previous tags back from the end."""

    def __init__(self, num_tags: int) -> None:
        super().__init__()
        self._num_units = 1

    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        places = tf1.stack([tf1.range(tf1.shape(inputs)[0]), tf1.squeeze(state, [1])], axis=1)
        state = tf1.expand_dims(tf1.gather_nd(inputs, places), 1)
        return state, state


def _by_length(scores: Tensor, one_step: Callable[[], Nested], several_steps: Callable[[], Nested]) -> Nested:
    """Call one of two functions. Sequences of one step have no transitions, and would leave the loops empty."""
    single = tf1.equal(size(scores, 1), 1)
    known = static_size(scores, 1)
    if known is None:
        return tf1.cond(single, one_step, several_steps)
    return one_step() if known == 1 else several_steps()


def _zero_if_empty(totals: Tensor, lengths: Tensor) -> Tensor:
    return tf1.where(tf1.less_equal(lengths, 0), tf1.zeros_like(totals), totals)


def _mask(tags: Tensor, lengths: Tensor, dtype: DType) -> Tensor:
    return tf1.sequence_mask(lengths, tf1.shape(tags)[1], dtype)


def _first_step(scores: Tensor) -> Tensor:
    return tf1.squeeze(tf1.slice(scores, [0, 0, 0], [-1, 1, -1]), [1])


def _later_steps(scores: Tensor, lengths: Tensor) -> Tuple[Tensor, Tensor]:
    """Return the scores from the second step on, and how many of them each sequence has."""
    return tf1.slice(scores, [0, 1, 0], [-1, -1, -1]), tf1.maximum(tf1.subtract(lengths, 1), 0)


@op_count_of_1_15
def crf_unary_score(tag_indices: TensorLike, sequence_lengths: TensorLike, inputs: Tensor) -> Tensor:
    inputs, tags = tf1.convert_to_tensor(inputs), tf1.convert_to_tensor(tag_indices)
    rows, times, classes = (tf1.shape(inputs)[axis] for axis in range(3))
    row_starts, step_starts = tf1.range(rows) * times * classes, tf1.range(times) * classes
    starts = tf1.cast(tf1.expand_dims(row_starts, 1) + tf1.expand_dims(step_starts, 0), tags.dtype)
    chosen = tf1.gather(tf1.reshape(inputs, [-1]), tf1.reshape(starts + tags, [-1]))
    return tf1.reduce_sum(tf1.reshape(chosen, [rows, times]) * _mask(tags, sequence_lengths, inputs.dtype), 1)


@op_count_of_1_15
def crf_binary_score(tag_indices: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike) -> Tensor:
    transitions, tags = tf1.convert_to_tensor(transition_params), tf1.convert_to_tensor(tag_indices)
    pairs = tf1.shape(tags)[1] - 1
    before, after = (tf1.slice(tags, [0, start], [-1, pairs]) for start in (0, 1))
    chosen = tf1.gather(tf1.reshape(transitions, [-1]), before * depth(transitions) + after)
    return tf1.reduce_sum(chosen * tf1.slice(_mask(tags, sequence_lengths, chosen.dtype), [0, 1], [-1, -1]), 1)


@op_count_of_1_15
def crf_sequence_score(
    inputs: Tensor, tag_indices: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
    inputs, tags = tf1.convert_to_tensor(inputs), tf1.convert_to_tensor(tag_indices)

    def one_step() -> Tensor:
        rows = tf1.reshape(tf1.range(tf1.shape(inputs, out_type=tags.dtype)[0], dtype=tags.dtype), [-1, 1])
        chosen = tf1.gather_nd(tf1.squeeze(inputs, [1]), tf1.concat([rows, tags], axis=1))
        return _zero_if_empty(chosen, sequence_lengths)

    def several_steps() -> Tensor:
        unary = crf_unary_score(tags, sequence_lengths, inputs)
        return unary + crf_binary_score(tags, sequence_lengths, transition_params)

    return _by_length(inputs, one_step, several_steps)


def crf_multitag_sequence_score(
    inputs: Tensor, tag_bitmap: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
    """Return the log of the summed weight of all paths that keep to the tags marked in `tag_bitmap`."""
    inputs = tf1.convert_to_tensor(inputs)

    def allowed() -> Tensor:
        return tf1.where(tag_bitmap, inputs, tf1.fill(tf1.shape(inputs), tf1.constant(-np.inf, inputs.dtype)))

    def several_steps() -> Tensor:
        return crf_log_norm(allowed(), sequence_lengths, transition_params)

    return _by_length(inputs, lambda: tf1.reduce_logsumexp(allowed(), [1, 2]), several_steps)


@op_count_of_1_15
def crf_log_norm(inputs: Tensor, sequence_lengths: TensorLike, transition_params: TensorLike) -> Tensor:
    inputs = tf1.convert_to_tensor(inputs)
    first = _first_step(inputs)

    def total(paths: Tensor) -> Tensor:
        return _zero_if_empty(tf1.reduce_logsumexp(paths, 1), sequence_lengths)

    def several_steps() -> Tensor:
        later, lengths = _later_steps(inputs, sequence_lengths)
        return total(tf1.nn.dynamic_rnn(CrfForwardRnnCell(transition_params), later, lengths, first)[1])

    return _by_length(inputs, lambda: total(first), several_steps)


def crf_log_likelihood(
    inputs: Tensor,
    tag_indices: TensorLike,
    sequence_lengths: TensorLike,
    transition_params: Optional[TensorLike] = None,
) -> Tuple[Tensor, Tensor]:
    inputs = tf1.convert_to_tensor(inputs)
    if transition_params is None:
        transition_params = tf1.get_variable("transitions", [depth(inputs)] * 2)
    score = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return score - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


@op_count_of_1_15
def crf_decode(
    potentials: TensorLike, transition_params: TensorLike, sequence_length: TensorLike
) -> Tuple[Tensor, Tensor]:
    """Return the best tags [batch, time], which are 0 past the end of a sequence, and their scores."""
    potentials = tf1.convert_to_tensor(potentials)

    def best(paths: Tensor) -> Tuple[Tensor, Tensor]:
        return tf1.expand_dims(tf1.to_int32(tf1.argmax(paths, 1)), 1), tf1.reduce_max(paths, 1)

    def several_steps() -> Tuple[Tensor, Tensor]:
        later, lengths = _later_steps(potentials, sequence_length)
        forward, backward = CrfDecodeForwardRnnCell(transition_params), CrfDecodeBackwardRnnCell(depth(potentials))
        choices, paths = tf1.nn.dynamic_rnn(forward, later, lengths, _first_step(potentials), tf1.int32)
        last, score = best(paths)
        earlier, _ = tf1.nn.dynamic_rnn(backward, tf1.reverse_sequence(choices, lengths, 1), lengths, last)
        tags = tf1.concat([last, tf1.squeeze(earlier, [2])], axis=1)
        return tf1.reverse_sequence(tags, sequence_length, 1), score

    return _by_length(potentials, lambda: best(tf1.squeeze(potentials, [1])), several_steps)


def viterbi_decode(score: np.ndarray, transition_params: np.ndarray) -> Tuple[List[int], float]:
    """Do what `crf_decode` does for one sequence [time, tags], in NumPy."""
    best, choices = score[0], []
    for emitted in score[1:]:
        extended = best[:, np.newaxis] + transition_params
        choices.append(extended.argmax(0))
        best = (emitted + extended.max(0)).astype(score.dtype)
    path = [best.argmax()]
    while choices:
        path.append(choices.pop()[path[-1]])
    return path[::-1], best.max()
