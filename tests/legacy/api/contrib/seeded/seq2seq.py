from tests.oracles.suites import scenario


def _table(tf):
    return tf.get_variable("table", [4, 4])


def _decode(tf, given, helper, **options):
    decoder = tf.contrib.seq2seq.BasicDecoder(tf.contrib.rnn.BasicRNNCell(3), helper, given.rows(3), tf.layers.Dense(4))
    return tf.contrib.seq2seq.dynamic_decode(decoder, **options)


@scenario()
def training(tf, given):
    helper = tf.contrib.seq2seq.TrainingHelper(given.sequences(4), [3, 2])
    return _decode(tf, given, helper, maximum_iterations=3, output_time_major=True)


@scenario(
    greedy=lambda s, table, starts: s.GreedyEmbeddingHelper(table, starts, 2),
    sample=lambda s, table, starts: s.SampleEmbeddingHelper(table, starts, 2, 0.5),
)
def inference(tf, given, make):
    return _decode(tf, given, make(tf.contrib.seq2seq, _table(tf), given.lengths()), maximum_iterations=4)


@scenario()
def scheduled(tf, given):
    inputs = given.sequences(4)
    helper = tf.contrib.seq2seq.ScheduledOutputTrainingHelper(
        inputs, given.lengths(), 0.5, next_inputs_fn=abs, auxiliary_inputs=inputs
    )
    return _decode(tf, given, helper)


@scenario()
def attention_in_a_loop(tf, given):
    seq2seq = tf.contrib.seq2seq
    mechanism = seq2seq.LuongAttention(3, given.sequences(4), given.lengths(), scale=True)
    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.BasicRNNCell(3), mechanism, 2, alignment_history=True)
    state = cell.zero_state(given.batch_size(), tf.float32).clone(cell_state=given.rows(3))
    decoder = seq2seq.BasicDecoder(cell, seq2seq.TrainingHelper(given.sequences(2), given.lengths()), state)
    return seq2seq.dynamic_decode(decoder, impute_finished=True)[0]


@scenario(
    unmasked=lambda s, memory, n, start: (s.LuongAttention(3, memory), {"initial_cell_state": start}),
    recursive=lambda s, memory, n, start: (s.LuongMonotonicAttention(3, memory, n, True, mode="recursive"), {}),
)
def attention(tf, given, make):
    seq2seq = tf.contrib.seq2seq
    mechanism, options = make(seq2seq, given.sequences(4), given.lengths(), given.rows(3))
    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.BasicRNNCell(3), mechanism, **options)
    return cell(given.rows(2), cell.zero_state(given.batch_size(), tf.float32))


@scenario()
def attentive_beam_search(tf, given):
    seq2seq, options = tf.contrib.seq2seq, {"coverage_penalty_weight": 0.5, "length_penalty_weight": 0.2}
    memory, lengths = seq2seq.tile_batch((given.sequences(4), given.lengths()), 3)
    mechanism = seq2seq.LuongAttention(3, memory, lengths)
    cell = seq2seq.AttentionWrapper(tf.contrib.rnn.BasicLSTMCell(3), mechanism, 2, alignment_history=True)
    first = cell.zero_state(given.batch_size() * 3, tf.float32)
    decoder = seq2seq.BeamSearchDecoder(cell, _table(tf), given.lengths(), 1, first, 3, tf.layers.Dense(4), **options)
    outputs, state, _ = seq2seq.dynamic_decode(decoder, maximum_iterations=4)
    return outputs.predicted_ids, tf.stop_gradient(state.log_probs)


@scenario()
def beam_search(tf, given):
    seq2seq, cell = tf.contrib.seq2seq, tf.contrib.rnn.BasicRNNCell(4)
    decoder = seq2seq.BeamSearchDecoder(cell, _table(tf), given.lengths(), 1, seq2seq.tile_batch(given.rows(4), 3), 3)
    return seq2seq.dynamic_decode(decoder, maximum_iterations=4)


@scenario()
def tile_batch(tf, given):
    return tf.contrib.seq2seq.tile_batch([given.sequences(4), given.lengths()], 2)


@scenario()
def gather_tree(tf, given):
    ids = given.fed([[[0, 1], [1, 1]]] * 3, 2)
    return tf.contrib.seq2seq.gather_tree(ids, ids, [3, 2], 2)


@scenario(mean="1100", rows="1000", steps="0100", each="0000", sum="0011", row_sums="0010", mixed="1001")
def loss(tf, given, flags):
    arguments = given.sequences(4), given.ids(), given.sequences()
    return tf.contrib.seq2seq.sequence_loss(*arguments, *(flag == "1" for flag in flags))
