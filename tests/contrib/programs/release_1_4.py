from tests.contrib.oracle import numbers


def attention_without_a_state(tf):
    seq2seq = tf.contrib.seq2seq

    class Sharper(seq2seq.BahdanauAttention):
        def __call__(self, query, previous_alignments):
            return super().__call__(query, previous_alignments) ** 2

    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.GRUCell(2), Sharper(2, tf.constant(numbers(2, 3, 4)), [3, 2]), 3)
    helper = seq2seq.TrainingHelper(numbers(2, 2, 1), [2, 1])
    outputs, state, lengths = seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32)))
    return outputs, state.alignments, lengths


def dataset_in_threads(tf):
    dataset = tf.contrib.data.Dataset.range(4).skip(1).map(lambda x: x * 2, num_threads=2, output_buffer_size=2)
    return dataset.batch(3).make_one_shot_iterator().get_next()
