"""Linear-chain conditional random fields."""

import numpy as np
import tensorflow as tf

from tf1compat.port.support.scopes import get_variable


def _over_time(step, scores, lengths):
    """Return at each time its scores plus `step` of the result before. A sequence that has ended keeps its result."""

    def advance(before, item):
        time, score = item
        return tf.where(((time > 0) & (time < lengths))[:, None], step(before) + score, before)

    return tf.scan(advance, (tf.range(tf.shape(scores)[1]), tf.transpose(scores, [1, 0, 2])), scores[:, 0])


def crf_log_likelihood(inputs, tag_indices, sequence_lengths, transition_params=None):
    """Return the log-likelihood of each sequence of tags, and the scores of the transitions."""
    count, lengths = inputs.shape[2], tf.cast(sequence_lengths, tf.int32)
    transitions = get_variable("transitions", [count, count]) if transition_params is None else transition_params
    present = tf.sequence_mask(lengths, tf.shape(inputs)[1], inputs.dtype)
    tags = tf.one_hot(tag_indices, count, dtype=inputs.dtype) * present[..., None]
    score = tf.reduce_sum(inputs * tags, [1, 2]) + tf.einsum("bti,ij,btj->b", tags[:, :-1], transitions, tags[:, 1:])
    totals = _over_time(lambda before: tf.reduce_logsumexp(before[..., None] + transitions, 1), inputs, lengths)
    return score - tf.reduce_logsumexp(totals[-1], 1) * present[:, 0], transitions


def crf_decode(potentials, transition_params, sequence_length):
    """Return the best tags of each sequence, with zeros after its end, and their score."""
    lengths = tf.cast(sequence_length, tf.int32)
    best = _over_time(lambda before: tf.reduce_max(before[..., None] + transition_params, 1), potentials, lengths)

    def step_back(later, item):
        time, scores = item
        onward = tf.gather(tf.transpose(transition_params), later) * tf.cast(time + 1 < lengths, scores.dtype)[:, None]
        return tf.argmax(scores + onward, 1, tf.int32)

    tags = tf.transpose(tf.scan(step_back, (tf.range(tf.shape(best)[0]), best), tf.zeros_like(lengths), reverse=True))
    return tags * tf.sequence_mask(lengths, tf.shape(tags)[1], tf.int32), tf.reduce_max(best[-1], 1)


def viterbi_decode(score, transition_params):
    """Return the best tags for the array of one sequence's scores, and their score."""
    best, origins = score[0], []
    for row in score[1:]:
        paths = best[:, None] + transition_params
        origins.append(paths.argmax(0))
        best = row + paths.max(0)
    tags = [np.argmax(best)]
    for origin in reversed(origins):
        tags.append(origin[tags[-1]])
    return tags[::-1], np.max(best)
