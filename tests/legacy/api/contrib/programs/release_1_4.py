from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario("1.4")
def attention_without_a_state(tf):
    seq2seq = tf.contrib.seq2seq

    class Sharper(seq2seq.BahdanauAttention):
        def __call__(self, query, previous_alignments):
            return super().__call__(query, previous_alignments) ** 2

    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.GRUCell(2), Sharper(2, tf.constant(numbers(2, 3, 4)), [3, 2]), 3)
    helper = seq2seq.TrainingHelper(numbers(2, 2, 1), [2, 1])
    outputs, state, lengths = seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32)))
    return outputs, state.alignments, lengths


@scenario("1.4")
def dataset_in_threads(tf):
    dataset = tf.contrib.data.Dataset.range(4).skip(1).map(lambda x: x * 2, num_threads=2, output_buffer_size=2)
    return dataset.batch(3).make_one_shot_iterator().get_next()


@scenario("1.4")
def mutable_tables(tf):
    lookup, keys, values = tf.contrib.lookup, tf.constant(["a", "b"]), tf.constant([7], tf.int64)
    first, second = (lookup.MutableHashTable(tf.string, tf.int64, -1, "shared", name) for name in "ab")
    dense = lookup.MutableDenseHashTable(tf.int64, tf.int64, -1, 0, 8, shared_name="dense")
    with tf.control_dependencies([first.insert(keys[:1], values), dense.insert(values, values)]):
        return second.lookup(keys, "by_position"), dense.lookup(values)


@scenario("1.4")
def earlier_signatures(tf):
    rows = tf.constant(numbers(2, 2))
    outputs = []
    for reuse in None, True:
        with tf.variable_scope("shared", reuse=reuse):
            outputs.append(tf.contrib.rnn.LSTMBlockCell(2, 1.0, None, False, reuse)(rows, (rows, rows)))
    noise = tf.contrib.stateless.stateless_random_uniform([2], [1, 2], tf.float64)
    return outputs, noise, tf.contrib.layers.maxout(rows, 1, name="best")
