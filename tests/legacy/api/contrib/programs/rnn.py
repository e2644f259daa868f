from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario

LENGTHS = [3, 1]
CONV = {"output_channels": 2, "forget_bias": 0.5}
LSTM_OPTIONS = {"use_peepholes": True, "num_proj": 2, "proj_clip": 0.3}


def _two_steps(tf, cell, inputs):
    state = cell.zero_state(2, tf.float32)
    outputs = []
    for step in inputs:
        output, state = cell(step, state)
        outputs.append(output)
    sizes = [tf.TensorShape(size).as_list() for size in tf.nest.flatten([cell.output_size, cell.state_size])]
    return outputs, state, sizes


@scenario(
    layer_norm=lambda rnn: rnn.LayerNormBasicLSTMCell(3, norm_gain=2.0, norm_shift=0.5),
    layer_norm_off=lambda rnn: rnn.LayerNormBasicLSTMCell(3, 0.5, layer_norm=False),
    layer_norm_dropout=lambda rnn: rnn.LayerNormBasicLSTMCell(3, dropout_keep_prob=0.6, dropout_prob_seed=4),
    coupled=lambda rnn: rnn.CoupledInputForgetGateLSTMCell(3, num_unit_shards=2, num_proj_shards=2, **LSTM_OPTIONS),
    coupled_flat=lambda rnn: rnn.CoupledInputForgetGateLSTMCell(3, state_is_tuple=False, layer_norm=True),
    block=lambda rnn: rnn.LSTMBlockCell(3),
    block_clipped=lambda rnn: rnn.LSTMBlockCell(3, 0.5, cell_clip=0.2, use_peephole=True),
    gru_block=lambda rnn: rnn.GRUBlockCell(3),
    gru_block_v2=lambda rnn: rnn.GRUBlockCellV2(cell_size=3),
    nas=lambda rnn: rnn.NASCell(3, num_proj=2, use_bias=True),
    grouped=lambda rnn: rnn.GLSTMCell(4, num_proj=2, number_of_groups=2),
    ugrnn=lambda rnn: rnn.UGRNNCell(3),
    intersection=lambda rnn: rnn.IntersectionRNNCell(3, num_in_proj=3),
    sru=lambda rnn: rnn.SRUCell(3),
    ind_rnn=lambda rnn: rnn.IndRNNCell(3),
    indy_gru=lambda rnn: rnn.IndyGRUCell(3),
    indy_lstm=lambda rnn: rnn.IndyLSTMCell(3),
    input_projection=lambda rnn: rnn.InputProjectionWrapper(rnn.GRUCell(3), 2, activation=abs),
    output_projection=lambda rnn: rnn.OutputProjectionWrapper(rnn.BasicLSTMCell(3), 2),
    attention=lambda rnn: rnn.AttentionCellWrapper(rnn.LSTMCell(3), 2, attn_size=2, attn_vec_size=5),
    attention_flat=lambda rnn: rnn.AttentionCellWrapper(rnn.GRUCell(3), 2, state_is_tuple=False),
    highway=lambda rnn: rnn.MultiRNNCell([rnn.HighwayWrapper(rnn.GRUCell(4), False)]),
    compiled=lambda rnn: rnn.CompiledWrapper(rnn.BasicRNNCell(3)),
)
def cell(tf, make):
    tf.set_random_seed(1)
    with tf.variable_scope("model", reuse=tf.AUTO_REUSE):
        return _two_steps(tf, make(tf.contrib.rnn), tf.unstack(numbers(2, 2, 4)))


@scenario(
    layer_norm=lambda cells: cells.LayerNormLSTMCell(3, cell_clip=0.9, layer_norm=True, **LSTM_OPTIONS),
    weight_norm=lambda cells: cells.WeightNormLSTMCell(3, cell_clip=0.1, **LSTM_OPTIONS),
)
def unlisted_cell(tf, make):
    cell = make(deep(tf, "rnn.python.ops.rnn_cell"))
    return tf.nn.dynamic_rnn(cell, tf.constant(numbers(2, 3, 4)), dtype=tf.float32)


@scenario(
    one=lambda rnn: (rnn.Conv1DLSTMCell(input_shape=[3, 1], kernel_shape=[2], use_bias=False, **CONV), [3, 1]),
    two=lambda rnn: (rnn.ConvLSTMCell(2, [2, 2, 1], kernel_shape=[2, 3], **CONV), [2, 2, 1]),
    three=lambda rnn: (rnn.Conv3DLSTMCell(input_shape=[2, 1, 2, 1], kernel_shape=[2, 1, 2], **CONV), [2, 1, 2, 1]),
)
def convolution(tf, make):
    cell, shape = make(tf.contrib.rnn)
    return _two_steps(tf, cell, tf.unstack(numbers(2, 2, *shape)))


@scenario(
    grid=lambda rnn, bands: rnn.GridLSTMCell(2, True, cell_clip=0.5, num_frequency_blocks=[2], **bands),
    flat=lambda rnn, bands: rnn.GridLSTMCell(
        2,
        True,
        True,
        num_frequency_blocks=[1, 1],
        start_freqindex_list=[0, 1],
        end_freqindex_list=[3, 4],
        couple_input_forget_gates=True,
        state_is_tuple=False,
        **bands,
    ),
    both_ways=lambda rnn, bands: rnn.BidirectionalGridLSTMCell(
        1, num_frequency_blocks=[2], backward_slice_offset=-1, **bands
    ),
)
def frequency_grid(tf, make):
    cell = make(tf.contrib.rnn, {"feature_size": 3, "frequency_skip": 1})
    state = tf.nest.map_structure(lambda size: tf.constant(numbers(2, size, seed=size)), cell.state_size)
    return cell(tf.constant(numbers(2, 4)), state)


@scenario()
def time_and_frequency(tf):
    cell = tf.contrib.rnn.TimeFreqLSTMCell(2, True, cell_clip=0.5, feature_size=2, frequency_skip=2)
    return cell(tf.constant(numbers(2, 5)), tf.constant(numbers(2, 8)))


@scenario(lstm="CudnnCompatibleLSTMCell", gru="CudnnCompatibleGRUCell")
def cudnn_cell(tf, name):
    return _two_steps(tf, getattr(tf.contrib.cudnn_rnn, name)(3), tf.unstack(numbers(2, 2, 4)))


@scenario()
def embedding(tf):
    return _two_steps(
        tf, tf.contrib.rnn.EmbeddingWrapper(tf.contrib.rnn.GRUCell(3), 5, 2), [tf.constant([[4], [1]])] * 2
    )


@scenario()
def phased(tf):
    steps = zip(tf.unstack(numbers(2, 2, 1, seed=1) * 3), tf.unstack(numbers(2, 2, 4)))
    return _two_steps(tf, tf.contrib.rnn.PhasedLSTMCell(6, True, ratio_on=0.7, trainable_ratio_on=False), steps)


@scenario()
def linear(tf):
    parts = [tf.constant(numbers(2, 3)), tf.constant(numbers(2, 1))]
    core = deep(tf, "rnn.python.ops.core_rnn_cell")
    with tf.variable_scope("other"):
        unbiased = core._Linear(parts[0], 2, False)(parts[0])
    return core._linear(parts, 2, True, tf.constant_initializer(3.0)), unbiased


@scenario(
    block=lambda rnn: rnn.LSTMBlockFusedCell(2, cell_clip=0.4, use_peephole=True),
    reversed=lambda rnn: rnn.TimeReversedFusedRNN(rnn.LSTMBlockFusedCell(2)),
    static=lambda rnn: rnn.FusedRNNCellAdaptor(rnn.BasicRNNCell(2)),
    dynamic=lambda rnn: rnn.FusedRNNCellAdaptor(rnn.BasicRNNCell(2), use_dynamic_rnn=True),
)
def fused(tf, make):
    return make(tf.contrib.rnn)(tf.constant(numbers(3, 2, 4)), dtype=tf.float32, sequence_length=LENGTHS)


@scenario()
def fused_from_a_state(tf):
    return tf.contrib.rnn.LSTMBlockFusedCell(2)(tf.constant(numbers(3, 2, 4)), tuple(tf.unstack(numbers(2, 2, 2))))


@scenario(static="stack_bidirectional_rnn", dynamic="stack_bidirectional_dynamic_rnn")
def stack(tf, name):
    rnn = tf.contrib.rnn
    inputs = tf.constant(numbers(2, 3, 4)) if "dynamic" in name else tf.unstack(numbers(3, 2, 4))
    forward, backward = ([rnn.BasicRNNCell(2), rnn.BasicRNNCell(1)] for _ in "fb")
    starts = [tf.ones([2, 2]), tf.ones([2, 1])]
    return getattr(rnn, name)(forward, backward, inputs, starts, dtype=tf.float32, sequence_length=LENGTHS)
