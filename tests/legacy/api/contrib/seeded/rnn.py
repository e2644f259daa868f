from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario

#: From this size on, zeros take three ops and a constant one.
WIDE = 1000


@scenario(
    block_peepholes=lambda rnn: rnn.LSTMBlockCell(3, cell_clip=0.2, use_peephole=True),
    gru_block=lambda rnn: rnn.GRUBlockCellV2(3),
    output_projection=lambda rnn: rnn.OutputProjectionWrapper(rnn.GRUCell(3), 2),
)
def in_a_loop(tf, given, make):
    return tf.nn.dynamic_rnn(make(tf.contrib.rnn), given.sequences(4), given.lengths(), dtype=tf.float32)


@scenario(
    grouped=lambda rnn: rnn.GLSTMCell(WIDE, num_proj=2, number_of_groups=2),
    block=lambda rnn: rnn.LSTMBlockCell(WIDE),
    projection=lambda rnn: rnn.InputProjectionWrapper(rnn.IndRNNCell(WIDE), WIDE),
    sharded=lambda rnn: rnn.CoupledInputForgetGateLSTMCell(WIDE, num_unit_shards=2, state_is_tuple=False),
)
def wide(tf, given, make):
    cell = make(tf.contrib.rnn)
    with tf.variable_scope("model", reuse=tf.AUTO_REUSE):
        _, state = cell(given.rows(4), cell.zero_state(given.batch_size(), tf.float32))
        return cell(given.rows(4), state)


@scenario()
def weight_norm_in_a_loop(tf, given):
    cell = deep(tf, "rnn.python.ops.rnn_cell").WeightNormLSTMCell(3)
    return tf.nn.dynamic_rnn(cell, given.sequences(4), dtype=tf.float32)


@scenario()
def linear(tf, given):
    core, parts = deep(tf, "rnn.python.ops.core_rnn_cell"), [given.rows(3), given.rows(1)]
    with tf.variable_scope("other"):
        unbiased = core._Linear(parts, 2, False)(parts)
    return core._linear(parts, 2, True), unbiased


@scenario(
    block=lambda rnn: rnn.LSTMBlockFusedCell(2, cell_clip=0.4, use_peephole=True),
    reversed=lambda rnn: rnn.TimeReversedFusedRNN(rnn.LSTMBlockFusedCell(2)),
)
def fused(tf, given, make):
    steps = tf.transpose(given.sequences(4), [1, 0, 2])
    with tf.variable_scope("whole"):
        whole = make(tf.contrib.rnn)(steps, dtype=tf.float32)
    return whole, make(tf.contrib.rnn)(steps, dtype=tf.float32, sequence_length=given.lengths())


@scenario()
def fused_from_a_state(tf, given):
    state = given.rows(2), given.rows(2)
    return tf.contrib.rnn.LSTMBlockFusedCell(2)(given.fed(numbers(3, 2, 4), 2), state, sequence_length=[3, 1])
