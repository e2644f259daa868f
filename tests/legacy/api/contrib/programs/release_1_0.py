from tests.legacy.api.contrib.helpers import numbers
from tests.oracles.suites import scenario


@scenario("1.0", plain=None, bahdanau="bahdanau", luong="luong")
def decoder_functions(tf, attention):
    seq2seq, cell = tf.contrib.seq2seq, tf.contrib.rnn.BasicRNNCell(3)
    state, table, inputs = tf.constant(numbers(2, 3)), tf.get_variable("table", [3, 2]), tf.constant(numbers(2, 3, 2))
    if attention:
        parts = seq2seq.prepare_attention(tf.constant(numbers(2, 4, 3)), attention, 3)
        train = seq2seq.attention_decoder_fn_train(state, *parts)
        infer = seq2seq.attention_decoder_fn_inference(None, state, *parts, table, 0, 1, 3, 3)
    else:
        train = seq2seq.simple_decoder_fn_train(state)
        infer = seq2seq.simple_decoder_fn_inference(tf.sin, state, table, 0, 1, 3, 3)
    with tf.variable_scope("decoder") as scope:
        trained = seq2seq.dynamic_rnn_decoder(cell, train, inputs, tf.constant([3, 2]), scope=scope)
        scope.reuse_variables()
        return trained, seq2seq.dynamic_rnn_decoder(cell, infer, scope=scope)


@scenario("1.0")
def list_model_with_attention(tf):
    symbols = tf.unstack([[1, 2], [3, 0]])
    return tf.contrib.legacy_seq2seq.embedding_attention_seq2seq(symbols, symbols, tf.contrib.rnn.GRUCell(2), 4, 4, 2)


@scenario(
    "1.0",
    layer_norm=lambda rnn: rnn.LayerNormBasicLSTMCell(2),
    block=lambda rnn: rnn.LSTMBlockCell(2),
    gru_block=lambda rnn: rnn.GRUBlockCell(2),
    coupled=lambda rnn: rnn.CoupledInputForgetGateLSTMCell(2, state_is_tuple=True),
)
def one_cell_as_two_layers(tf, make):
    cell = tf.contrib.rnn.MultiRNNCell([make(tf.contrib.rnn)] * 2)
    return cell(tf.constant(numbers(1, 3)), cell.zero_state(1, tf.float32))


@scenario("1.0")
def block_cells_clip_their_memory(tf):
    rnn, state = tf.contrib.rnn, (tf.constant([[9.0, -9.0]]), tf.zeros([1, 2]))
    stepped = rnn.LSTMBlockCell(2, 5.0)(tf.ones([1, 1]), state)
    peeping = tf.stop_gradient(rnn.LSTMBlockCell(2, 1.0, True)(tf.ones([1, 1]), state, "peeping")[0])
    return stepped, peeping, rnn.LSTMBlockFusedCell(2, 5.0)(tf.ones([1, 1, 1]), state, scope="fused")


@scenario("1.0")
def early_keywords_of_distributions(tf):
    d = tf.contrib.distributions
    normal = d.Normal(mu=1.0, sigma=2.0)
    return (
        normal.pdf(0.5),
        normal.std(),
        d.kl(normal, d.Normal(0.0, 1.0)),
        d.Bernoulli(p=0.3).log_pmf(1),
        d.Beta(a=2.0, b=3.0).pdf(0.3),
        d.Gamma(alpha=2.0, beta=3.0).mean(),
        d.Uniform(a=1.0, b=4.0).b,
        d.MultivariateNormalFull(mu=[1.0, 2.0], sigma=[[2.0, 1.0], [1.0, 3.0]]).log_pdf([0.0, 0.0]),
        d.MultivariateNormalCholesky(mu=[1.0, 2.0], chol=[[2.0, 0.0], [1.0, 3.0]]).entropy(),
        d.MultivariateNormalDiag(mu=[1.0, 2.0], diag_stdev=[3.0, 4.0]).log_pdf([0.0, 0.0]),
    )
