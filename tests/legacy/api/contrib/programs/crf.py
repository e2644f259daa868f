import numpy as np

from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


def _scores(tf, steps):
    scores = tf.get_variable("scores", [4, steps, 3]) * 2
    return tf.placeholder_with_default(scores, [None, None, 3]), tf.constant(np.minimum([5, 2, 1, 0], steps), tf.int32)


@scenario(long=5, single_step=1)
def likelihood_and_best_path(tf, steps):
    scores, lengths = _scores(tf, steps)
    tags = tf.placeholder_with_default(np.random.RandomState(0).randint(3, size=(4, steps)), [None, None])
    likelihood, transitions = tf.contrib.crf.crf_log_likelihood(scores, tags, lengths)
    return likelihood, tf.contrib.crf.crf_decode(scores, transitions, lengths)


@scenario()
def allowed_tags(tf):
    scores, lengths = _scores(tf, 5)
    allowed = (numbers(4, 5, 3) > 0) | [True, False, False]
    return tf.contrib.crf.crf_multitag_sequence_score(scores, allowed, lengths, tf.constant(numbers(3, 3)))


@scenario()
def viterbi(tf):
    return [tf.contrib.crf.viterbi_decode(numbers(steps, 4), numbers(4, 4, seed=1)) for steps in (1, 6)]


@scenario()
def cells(tf):
    crf, transitions, given = tf.contrib.crf, tf.constant(numbers(3, 3)), tf.unstack(numbers(2, 4, 3, seed=1))
    pointers, best = crf.CrfDecodeForwardRnnCell(transitions)(*given)
    before, _ = crf.CrfDecodeBackwardRnnCell(3)(pointers, tf.constant([[0], [1], [2], [1]]))
    return crf.CrfForwardRnnCell(transitions)(*given), pointers, best, before
