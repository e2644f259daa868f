from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


def _symbols(tf):
    return tf.unstack([[1, 2], [3, 0]]), tf.unstack([[0, 0], [2, 1]])


@scenario(basic="basic_rnn_seq2seq", tied="tied_rnn_seq2seq")
def vectors(tf, name):
    source, target = tf.unstack(numbers(2, 2, 3)), tf.unstack(numbers(2, 2, 3, seed=1))
    return getattr(tf.contrib.legacy_seq2seq, name)(source, target, tf.contrib.rnn.BasicLSTMCell(2))


@scenario(
    plain=("embedding_rnn_seq2seq", (4, 3, 2), {}),
    fed=("embedding_rnn_seq2seq", (4, 3, 2), {"feed_previous": True}),
    fed_by_tensor=("embedding_rnn_seq2seq", (4, 3, 2), {"feed_previous": "tensor"}),
    tied=("embedding_tied_rnn_seq2seq", (4, 2), {"feed_previous": True, "num_decoder_symbols": 3}),
    attention=("embedding_attention_seq2seq", (4, 3, 2), {"num_heads": 2}),
    attention_projected=(
        "embedding_attention_seq2seq",
        (4, 3, 2),
        {"feed_previous": True, "initial_state_attention": True, "output_projection": (numbers(2, 3), numbers(3))},
    ),
)
def symbols(tf, variant):
    name, sizes, options = variant
    if options.get("feed_previous") == "tensor":
        options = {"feed_previous": tf.placeholder_with_default(True, [])}
    return getattr(tf.contrib.legacy_seq2seq, name)(*_symbols(tf), tf.contrib.rnn.BasicLSTMCell(2), *sizes, **options)


@scenario()
def one_to_many(tf):
    source, target = _symbols(tf)
    cell = tf.contrib.rnn.BasicRNNCell
    return tf.contrib.legacy_seq2seq.one2many_rnn_seq2seq(
        source, {"a": target, "b": target[:1]}, cell(2), {"a": cell(2), "b": cell(2)}, 4, {"a": 3, "b": 4}, 2
    )


@scenario(mean=False, per_example=True)
def buckets(tf, per_example):
    seq2seq = tf.contrib.legacy_seq2seq
    source, target = _symbols(tf)

    def model(source, target):
        return seq2seq.embedding_rnn_seq2seq(source, target, tf.contrib.rnn.BasicRNNCell(2), 4, 3, 2)

    weights = tf.unstack([[1.0, 0.5], [2.0, 0.0]])
    return seq2seq.model_with_buckets(source, target, target, weights, [(1, 1), (2, 2)], model, None, per_example)
