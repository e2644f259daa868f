from tests.oracles.suites import scenario


def _symbols(given):
    return [given.fed([1, 2]), given.fed([2, 0])]


def _cell(tf):
    return tf.contrib.rnn.BasicRNNCell(2)


@scenario(
    tied_by_tensor=("embedding_tied_rnn_seq2seq", (3, 2), None, False),
    attention_fed=("embedding_attention_seq2seq", (4, 3, 2), True, True),
)
def symbols(tf, given, variant):
    name, sizes, feed, projected = variant
    return getattr(tf.contrib.legacy_seq2seq, name)(
        _symbols(given),
        _symbols(given),
        _cell(tf),
        *sizes,
        feed_previous=given.fed(True, 0) if feed is None else feed,
        output_projection=(tf.get_variable("w", [2, 3]), tf.get_variable("b", [3])) if projected else None,
    )


@scenario()
def attention_decoder(tf, given):
    inputs, state = [given.rows(3), given.rows(3)], tf.contrib.rnn.LSTMStateTuple(given.rows(2), given.rows(2))
    return tf.contrib.legacy_seq2seq.attention_decoder(
        inputs, state, given.sequences(4), tf.contrib.rnn.BasicLSTMCell(2), num_heads=2, initial_state_attention=True
    )
