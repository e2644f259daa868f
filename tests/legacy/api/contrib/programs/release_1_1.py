from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario(
    "1.1", bahdanau=("BahdanauAttention", False), normalized=("BahdanauAttention", True), luong=("LuongAttention", True)
)
def dynamic_attention(tf, variant):
    seq2seq, (name, normalize) = tf.contrib.seq2seq, variant
    mechanism = getattr(seq2seq, name)(3, tf.constant(numbers(2, 3, 4)), [3, 2], normalize)
    cell = seq2seq.DynamicAttentionWrapper(tf.contrib.rnn.BasicRNNCell(3), mechanism, 2)
    helper = seq2seq.TrainingHelper(numbers(2, 2, 1), [2, 1])
    return seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32)))
