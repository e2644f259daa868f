"""Gaussian mixtures, matrix factorization, Shampoo, the decoders for Keras, and other rarely used parts."""

import numpy as np

from tests.legacy.api.contrib.helpers import deep, numbers
from tests.oracles.suites import scenario


@scenario(full="full", diagonal="diag")
def gaussian_mixture(tf, covariance_type):
    with tf.Graph().as_default(), tf.Session() as sess:
        points = tf.constant(numbers(30, 2) + 2 * (np.arange(30, dtype=np.float32) % 2)[:, None])
        *results, train, start, _ = tf.contrib.factorization.gmm(points, "random", 2, 3, covariance_type)
        sess.run(tf.global_variables_initializer())
        sess.run(start)
        for _ in range(3):
            sess.run(train)
        found = sess.run([results, {variable.op.name: variable for variable in tf.global_variables()}])
    return lambda sess: found


@scenario(weighted=[[0.2, 0.3], [0.4]], unweighted=None)
def alternating_least_squares(tf, row_weights):
    matrix = tf.SparseTensor([[0, 0], [0, 3], [1, 1], [2, 0], [2, 2]], numbers(5), [3, 4])
    options = {"row_weights": row_weights, "col_weights": row_weights and 2, "num_row_shards": 2}
    model = tf.contrib.factorization.WALSModel(3, 4, 2, regularization=0.01, col_init=[numbers(4, 2)], **options)
    rows, columns = model.update_row_factors(matrix), model.update_col_factors(matrix)
    projected = model.project_row_factors(matrix)

    def run(sess):
        steps = [
            model.initialize_op,
            model.worker_init,
            model.row_update_prep_gramian_op,
            model.initialize_row_update_op,
        ]
        steps += [projected, rows, model.col_update_prep_gramian_op, model.initialize_col_update_op, columns]
        return [sess.run(step) for step in (*steps, model.row_factors, model.col_factors)]

    return run


@scenario(
    plain={},
    diagonal={"max_matrix_size": 3, "mat_gbar_decay": 1.0},
    iterative={"use_iterative_root": True, "gbar_decay": 0.5, "epsilon": 0.1},
    seldom={"svd_interval": 2, "precond_update_interval": 2, "mat_gbar_decay": 0.9},
)
def shampoo(tf, options):
    table, step = tf.Variable(numbers(4, 3)), tf.placeholder(tf.float32, [])
    loss = tf.nn.l2_loss(tf.gather(table, [0, 2, 3]) - 1)
    train = tf.contrib.opt.ShampooOptimizer(step, learning_rate=0.1, **{"epsilon": 0.01, **options}).minimize(loss)
    return lambda sess: [(sess.run(train, {step: count}), sess.run(table))[1] for count in range(4)]


@scenario()
def lazy_adam_by_the_global_step(tf):
    table = tf.Variable(numbers(4, 2))
    train = tf.contrib.opt.LazyAdamGSOptimizer(3, 0.1).minimize(tf.nn.l2_loss(tf.gather(table, [0, 2])))
    return lambda sess: [(sess.run(train), sess.run(table))[1] for _ in range(2)]


@scenario()
def sampled_losses(tf):
    given = tf.Variable(numbers(6, 3)), tf.Variable(numbers(6)), tf.constant([[1], [4]], tf.int64), numbers(2, 3)
    sampled = [0, 2, 4, 5], [[0.5], [0.4]], [0.3, 0.2, 0.4, 0.6]
    return [
        tf.contrib.nn.rank_sampled_softmax_loss(
            *given[:3], tf.constant(given[3]), 4, 2, 6, 1, sampled, 0.5, True, "div"
        ),
        tf.contrib.nn.sampled_sparse_softmax_loss(*given, 4, 6, sampled),
    ]


@scenario()
def decoder_for_keras(tf):
    cell, sampler = tf.nn.rnn_cell.GRUCell(3), deep(tf, "seq2seq.python.ops.sampler").TrainingSampler()
    decoder = deep(tf, "seq2seq.python.ops.basic_decoder").BasicDecoderV2(cell, sampler)
    outputs, _, lengths = decoder(tf.constant(numbers(2, 3, 2)), initial_state=tf.ones([2, 3]), sequence_length=[3, 2])
    loss = deep(tf, "seq2seq.python.ops.loss").SequenceLoss()
    return outputs, lengths, loss(outputs.sample_id, outputs.rnn_output, tf.sequence_mask(lengths, dtype=tf.float32))


@scenario()
def vector_laplace(tf):
    distribution = tf.contrib.distributions.VectorLaplaceDiag(numbers(2, 3), numbers(3))
    return distribution.log_prob(numbers(3)), distribution.covariance(), distribution.stddev(), distribution.entropy()


@scenario()
def absolute_value(tf):
    return tf.contrib.distributions.bijectors.AbsoluteValue().inverse_log_det_jacobian(np.abs(numbers(2, 3)), 0)


@scenario()
def crosses(tf):
    words = [tf.constant([["a", "b"], ["c", "d"]]), tf.SparseTensor([[0, 0], [1, 1]], ["x", "y"], [2, 2])]
    cross = deep(tf, "layers.python.ops.sparse_feature_cross_op").sparse_feature_cross
    return cross(words).values, deep(tf, "framework.python.ops.prettyprint_ops").print_op(
        cross(words, True, 7, hash_key=5), first_n=0
    ).values


@scenario()
def patterns(tf):
    matching = deep(tf, "quantize.python.graph_matcher")
    x = tf.constant(1.0, name="x")
    outputs = [tf.multiply(tf.sin(x, "wave"), x), tf.multiply(x, tf.cos(x, "shifted")), tf.multiply(x, x)]
    pattern = matching.OpTypePattern(
        "Mul", inputs=[matching.OpTypePattern("Sin|Cos", "inner"), "*"], ordered_inputs=False
    )
    found = [match.get_op("inner").name for match in matching.GraphMatcher(pattern).match_graph(x.graph)]
    users = deep(tf, "quantize.python.input_to_ops").InputToOps(x.graph).ConsumerOperations(x.op)
    count = deep(tf, "quantize.python.common").RerouteTensor(tf.constant(3.0), x, [outputs[2].op])
    return found, len(users), count, outputs
