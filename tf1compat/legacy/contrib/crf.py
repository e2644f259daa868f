"""`tf.contrib.crf`: linear-chain conditional random fields.

Scores of tags are [batch, time, tags], and `transition_params[a, b]` is the score of tag b following tag a.
"""

from typing import Any, List, Tuple

import numpy as np

from tf1compat.legacy.contrib.shapes import depth, size, transpose_batch_time
from tf1compat.legacy.namespace import tf1

__all__ = [
    "crf_binary_score",
    "crf_decode",
    "crf_log_likelihood",
    "crf_log_norm",
    "crf_multitag_sequence_score",
    "crf_sequence_score",
    "crf_unary_score",
    "viterbi_decode",
]


def crf_unary_score(tag_indices: Any, sequence_lengths: Any, inputs: Any) -> Any:
    inputs, tags = tf1.convert_to_tensor(inputs), tf1.cast(tag_indices, tf1.int32)
    positions = tf1.reshape(tf1.range(tf1.size(tags)), tf1.shape(tags))
    chosen = tf1.gather(tf1.reshape(inputs, [-1]), positions * size(inputs, 2) + tags)
    return _sum_within(chosen, sequence_lengths)


def crf_binary_score(tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    transitions, tags = tf1.convert_to_tensor(transition_params), tf1.cast(tag_indices, tf1.int32)
    chosen = tf1.gather(tf1.reshape(transitions, [-1]), tags[:, :-1] * size(transitions, 0) + tags[:, 1:])
    return _sum_within(chosen, tf1.convert_to_tensor(sequence_lengths) - 1)


def _sum_within(scores: Any, lengths: Any) -> Any:
    return tf1.reduce_sum(scores * tf1.sequence_mask(lengths, tf1.shape(scores)[1], scores.dtype), 1)


def crf_sequence_score(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
    return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


def crf_multitag_sequence_score(inputs: Any, tag_bitmap: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    """The log of the summed weight of all paths that keep to the tags marked in `tag_bitmap`."""
    inputs = tf1.convert_to_tensor(inputs)
    allowed = tf1.where(tag_bitmap, inputs, tf1.fill(tf1.shape(inputs), tf1.constant(-np.inf, inputs.dtype)))
    return crf_log_norm(allowed, sequence_lengths, transition_params)


def crf_log_norm(inputs: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    inputs, lengths = tf1.convert_to_tensor(inputs), tf1.cast(sequence_lengths, tf1.int32)
    totals = tf1.reduce_logsumexp(_forward(inputs, lengths, transition_params, tf1.reduce_logsumexp)[-1], 1)
    return tf1.where(lengths > 0, totals, tf1.zeros_like(totals))


def crf_log_likelihood(
    inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any = None
) -> Tuple[Any, Any]:
    inputs = tf1.convert_to_tensor(inputs)
    if transition_params is None:
        transition_params = tf1.get_variable("transitions", [depth(inputs)] * 2)
    score = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return score - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def _forward(scores: Any, lengths: Any, transitions: Any, combine: Any) -> Any:
    """[time, batch, tags]: the paths that end in each tag, combined. Past its end a sequence keeps its last row."""
    transitions = tf1.convert_to_tensor(transitions, scores.dtype)

    def extend(paths: Any, step: Any) -> Any:
        time, emitted = step
        longer = emitted + combine(tf1.expand_dims(paths, 2) + transitions, 1)
        return tf1.where((time > 0) & (time < lengths), longer, paths)

    # The scan includes step 0, where it changes nothing, so that it is never empty.
    steps = transpose_batch_time(scores)
    return tf1.scan(extend, (tf1.range(size(steps, 0)), steps), steps[0])


def crf_decode(potentials: Any, transition_params: Any, sequence_length: Any) -> Tuple[Any, Any]:
    """The best tags [batch, time], which are 0 past the end of a sequence, and their scores."""
    potentials, lengths = tf1.convert_to_tensor(potentials), tf1.cast(sequence_length, tf1.int32)
    best = _forward(potentials, lengths, transition_params, tf1.reduce_max)
    into = tf1.transpose(tf1.convert_to_tensor(transition_params, potentials.dtype))

    def tag_before(following: Any, step: Any) -> Any:
        time, paths = step
        onward = tf1.where(time + 1 < lengths, paths + tf1.gather(into, following), paths)
        return tf1.argmax(onward, 1, output_type=tf1.int32)

    times = tf1.range(size(best, 0))
    tags = tf1.transpose(tf1.scan(tag_before, (times, best), tf1.zeros_like(lengths), back_prop=False, reverse=True))
    # TensorFlow tags the first step even of an empty sequence.
    tags *= tf1.sequence_mask(tf1.maximum(lengths, 1), size(best, 0), tf1.int32)
    tags.set_shape(potentials.shape[:2])
    return tags, tf1.reduce_max(best[-1], 1)


def viterbi_decode(score: Any, transition_params: Any) -> Tuple[List[Any], Any]:
    """`crf_decode` for one sequence [time, tags], in NumPy."""
    best, choices = score[0], []
    for emitted in score[1:]:
        extended = best[:, np.newaxis] + transition_params
        choices.append(extended.argmax(0))
        best = (emitted + extended.max(0)).astype(score.dtype)
    path = [best.argmax()]
    while choices:
        path.append(choices.pop()[path[-1]])
    return path[::-1], best.max()
