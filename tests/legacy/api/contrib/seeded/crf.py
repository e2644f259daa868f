from tests.oracles.suites import scenario


@scenario()
def likelihood(tf, given):
    tags, lengths = tf.cast(given.ids(), tf.int64), tf.cast(given.lengths(), tf.int64)
    return tf.contrib.crf.crf_log_likelihood(given.sequences(3), tags, lengths)


@scenario()
def decode(tf, given):
    return tf.contrib.crf.crf_decode(given.sequences(3), tf.get_variable("transitions", [3, 3]), given.lengths())


@scenario()
def single_step(tf, given):
    scores, lengths = given.rows(1, 3), given.fed([1, 0])
    likelihood, transitions = tf.contrib.crf.crf_log_likelihood(scores, given.fed([[1], [2]]), lengths)
    return likelihood, tf.contrib.crf.crf_decode(scores, transitions, lengths)
