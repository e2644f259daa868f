import numpy as np

from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario

LENGTHS = [3, 2]


def _fed(tf, values):
    """As most programs have it: the batch size is unknown while the graph is built."""
    return tf.placeholder_with_default(values, [None, *np.shape(values)[1:]])


def _decode(tf, helper, **options):
    cell = tf.contrib.rnn.BasicRNNCell(3)
    decoder = tf.contrib.seq2seq.BasicDecoder(cell, helper, tf.constant(numbers(2, 3)), tf.layers.Dense(4))
    return tf.contrib.seq2seq.dynamic_decode(decoder, **options)


@scenario(
    training=lambda s, x, table: s.TrainingHelper(x, LENGTHS),
    greedy=lambda s, x, table: s.GreedyEmbeddingHelper(table, [0, 3], 2),
    sample=lambda s, x, table: s.SampleEmbeddingHelper(table, [0, 3], 2, 0.5, seed=3),
    scheduled=lambda s, x, table: s.ScheduledEmbeddingTrainingHelper(x, LENGTHS, table, 0.5, seed=1, scheduling_seed=2),
    scheduled_output=lambda s, x, table: s.ScheduledOutputTrainingHelper(x, LENGTHS, 0.5, seed=2),
    scheduled_auxiliary=lambda s, x, table: s.ScheduledOutputTrainingHelper(
        x, LENGTHS, 0.5, seed=2, next_inputs_fn=abs, auxiliary_inputs=x[:, :, :1]
    ),
    inference=lambda s, x, table: s.InferenceHelper(abs, [4], x.dtype, x[:, 0], lambda sample: sample[:, 0] > 1),
)
def helper(tf, make):
    tf.set_random_seed(5)
    helper = make(tf.contrib.seq2seq, tf.constant(numbers(2, 3, 4)), tf.get_variable("table", [4, 4]))
    return _decode(tf, helper, maximum_iterations=4)


@scenario()
def imputed_and_time_major(tf):
    helper = tf.contrib.seq2seq.TrainingHelper(_fed(tf, numbers(3, 2, 4)), _fed(tf, [3, 0]), time_major=True)
    return _decode(tf, helper, impute_finished=True, output_time_major=True, scope="named")


@scenario()
def custom_helper(tf):
    helper = tf.contrib.seq2seq.CustomHelper(
        lambda: (tf.constant([False, False]), tf.ones([2, 4])),
        lambda time, outputs, state: tf.fill([2], time),
        lambda time, outputs, state, sample_ids: (sample_ids >= [1, 2], outputs, state * 2),
    )
    return _decode(tf, helper)


@scenario(
    luong=lambda s, *memory: (s.LuongAttention(3, *memory, scale=True), {"attention_layer_size": 2}),
    hard=lambda s, *memory: (s.LuongAttention(3, *memory, probability_fn=s.hardmax), {}),
    bahdanau=lambda s, *memory: (s.BahdanauAttention(2, *memory), {"output_attention": False}),
    normalized=lambda s, *memory: (s.BahdanauAttention(2, *memory, normalize=True, score_mask_value=-1.0), {}),
    monotonic=lambda s, *memory: (s.BahdanauMonotonicAttention(2, *memory, True, score_bias_init=-1.0), {}),
    recursive=lambda s, *memory: (s.LuongMonotonicAttention(3, *memory, True, mode="recursive"), {}),
    monotonic_hard=lambda s, *memory: (s.LuongMonotonicAttention(3, *memory, mode="hard"), {}),
    two=lambda s, *memory: (
        [s.LuongAttention(3, *memory), s.BahdanauAttention(2, *memory)],
        {"attention_layer_size": [1, 2]},
    ),
)
def attention(tf, make):
    seq2seq = tf.contrib.seq2seq
    mechanism, options = make(seq2seq, _fed(tf, numbers(2, 3, 4)), LENGTHS)
    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.BasicRNNCell(3), mechanism, **options)
    state = cell.zero_state(2, tf.float32).clone(cell_state=tf.constant(numbers(2, 3)))
    return tf.nn.static_rnn(cell, tf.unstack(numbers(2, 2, 1)), state)


@scenario()
def attention_subclass_with_history(tf):
    """The way in which speech synthesisers add location-sensitive attention."""
    seq2seq, inner = tf.contrib.seq2seq, deep(tf, "seq2seq.python.ops.attention_wrapper")

    class Located(seq2seq.BahdanauAttention):
        def __call__(self, query, state):
            with tf.variable_scope(None, "located", [query]):
                score = inner._bahdanau_score(self.query_layer(query), self.keys, tf.get_variable("v", [2])) + state
            alignments = self._probability_fn(score, state)
            return alignments, alignments + state

    mechanism = Located(2, tf.constant(numbers(2, 3, 4)), LENGTHS)
    cell = seq2seq.AttentionWrapper(
        tf.contrib.rnn.GRUCell(3),
        mechanism,
        alignment_history=True,
        initial_cell_state=tf.ones([2, 3]),
        attention_layer=tf.layers.Dense(2, name="mixer"),
    )
    decoder = seq2seq.BasicDecoder(
        cell, seq2seq.TrainingHelper(numbers(2, 3, 1), LENGTHS), cell.zero_state(2, tf.float32)
    )
    outputs, state, _ = seq2seq.dynamic_decode(decoder, impute_finished=True)
    return outputs, state._replace(alignment_history=state.alignment_history.stack())


@scenario(
    plain={},
    length_penalty={"length_penalty_weight": 0.8},
    coverage_penalty={"coverage_penalty_weight": 0.5, "length_penalty_weight": 0.2},
    static_batch={"static": True},
)
def beam_search(tf, options):
    seq2seq, options = tf.contrib.seq2seq, dict(options)
    given = tf.constant if options.pop("static", False) else lambda values: _fed(tf, values)
    memory, lengths = seq2seq.tile_batch((given(numbers(2, 3, 4)), given(LENGTHS)), 3)
    cell = seq2seq.AttentionWrapper(
        tf.contrib.rnn.BasicLSTMCell(3), seq2seq.LuongAttention(3, memory, lengths), alignment_history=True
    )
    first = cell.zero_state(tf.shape(memory)[0], tf.float32)
    table = tf.get_variable("table", [5, 2]) * 3
    decoder = seq2seq.BeamSearchDecoder(cell, table, given([0, 1]), 3, first, 3, tf.layers.Dense(5), **options)
    outputs, state, lengths = seq2seq.dynamic_decode(decoder, maximum_iterations=6)
    results = [
        leaf.stack() if isinstance(leaf, tf.TensorArray) else leaf
        for leaf in tf.nest.flatten([outputs, state, lengths])
    ]
    return lambda sess: (sess.run(results), [output.shape.as_list() for output in tf.nest.flatten(outputs)])


@scenario()
def gather_tree(tf):
    ids, parents = np.random.RandomState(0).randint(4, size=(2, 5, 4, 4)).astype(np.int32)
    return tf.contrib.seq2seq.gather_tree(ids, parents, [5, 3, 0, 9], 2)


@scenario()
def loss(tf):
    given = (
        tf.get_variable("logits", [2, 3, 4]),
        tf.constant([[1, 2, 3], [0, 3, 0]]),
        tf.constant([[1, 2, 0], [0.5, 0, 0]]),
    )
    modes = ["1100", "1000", "0100", "0000", "0011", "0010", "0001", "1001"]
    return [tf.contrib.seq2seq.sequence_loss(*given, *(flag == "1" for flag in mode)) for mode in modes]
