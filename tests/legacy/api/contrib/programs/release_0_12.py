from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario("0.12", plain="embedding_rnn_seq2seq", attention="embedding_attention_seq2seq")
def buckets_share_one_cell(tf, name):
    symbols, cell = tf.unstack([[1, 2], [3, 0]]), tf.nn.rnn_cell.GRUCell(2)

    def model(source, target):
        return getattr(tf.nn.seq2seq, name)(source, target, cell, 4, 4, 2)

    def loss(first, second):
        return tf.nn.sparse_softmax_cross_entropy_with_logits(logits=first, labels=second)

    weights = tf.unstack(abs(numbers(2, 2)))
    return tf.nn.seq2seq.model_with_buckets(symbols, symbols, symbols, weights, [(1, 1), (2, 2)], model, loss)


@scenario("0.12")
def average_of_a_tensor(tf):
    averages, value = tf.train.ExponentialMovingAverage(0.5), tf.constant(3.0)
    update = averages.apply([value])
    return lambda sess: [(sess.run(update), sess.run(averages.average(value))) for _ in range(3)]
