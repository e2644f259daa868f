"""Sound programs: all is checked, nothing differs, and their results are the same bit for bit as without verify."""

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.verify.support import agreed, numbers, races, run, skipped, steps, text, train, verify
from tf1compat._tf import IS_TF1

PROGRAMS = []


def program(forward, gradients, updates):
    """Registers a program with the number of values that each claim has in it."""

    def register(function):
        PROGRAMS.append(pytest.param(function, (forward, gradients, updates), id=function.__name__))
        return function

    return register


def weights(*shape, **options):
    return tf.Variable(numbers(*shape), **options)


@program(2, 6, 14)
def convolution_batch_norm_and_dropout():
    x, is_training = tf.placeholder(tf.float32, [None, 6, 6, 2]), tf.placeholder(tf.bool, [])
    h = tf.layers.batch_normalization(tf.layers.conv2d(x, 3, 3), training=is_training)
    h = tf.layers.dropout(tf.layers.max_pooling2d(tf.nn.relu(h), 2, 2), training=is_training)
    loss = tf.losses.sparse_softmax_cross_entropy([0, 1, 2, 1], tf.layers.dense(tf.layers.flatten(h), 3))
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        step = tf.train.AdagradOptimizer(0.1).minimize(loss)
    feeds = {x: numbers(4, 6, 6, 2)}
    return steps([loss, step], {**feeds, is_training: True}), steps(loss, {**feeds, is_training: False}, 1)


@program(2, 3, 3)
def lstm_with_dropout_clipping_and_fed_state():
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicLSTMCell(3), output_keep_prob=0.7)
    words = tf.nn.embedding_lookup(weights(9, 2), [[1, 1, 4], [2, 8, 1]])
    start = cell.zero_state(2, tf.float32)
    outputs, _ = tf.nn.dynamic_rnn(cell, words, [3, 2], start, parallel_iterations=1)
    loss = tf.reduce_sum(outputs)
    gradients, norm = tf.clip_by_global_norm(tf.gradients(loss, tf.trainable_variables()), 0.1)
    step = tf.train.GradientDescentOptimizer(0.5).apply_gradients(zip(gradients, tf.trainable_variables()))
    return steps([loss, norm, step], {start: (numbers(2, 3), numbers(2, 3))})


@program(1, 1, 2)
def a_loop_whose_gradient_waits_for_its_result():
    w, mean = weights(3), tf.Variable(0.0, trainable=False)
    _, y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, tf.tanh(y * w)), [0, tf.random_normal([3])])
    loss = tf.reduce_mean(y)
    with tf.control_dependencies([tf.assign(mean, loss)]):
        step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    return steps([loss, step])


@program(1, 1, 1)
def branches_and_loops_inside_each_other():
    w = weights(3)

    def outer(i, y):
        def inner():
            return tf.while_loop(lambda j, z: j <= i, lambda j, z: (j + 1, tf.sin(z * w)), [0, y])[1]

        return i + 1, tf.cond(tf.equal(i % 2, 0), inner, lambda: y * tf.random_uniform([3]) + w)

    return train(tf.reduce_sum(tf.while_loop(lambda i, y: i < 4, outer, [0, tf.ones(3)], parallel_iterations=1)[1]))


@program(1, 1, 1)
def tensor_arrays():
    w = weights(4, 2)
    sums = tf.scan(lambda total, row: tf.tanh(total + row), tf.map_fn(tf.square, w))
    parts = tf.TensorArray(tf.float32, 0, dynamic_size=True, infer_shape=False).split(sums, [1, 3])
    frozen = tf.map_fn(tf.exp, w, back_prop=False)
    return train(tf.reduce_sum(parts.write(2, w).concat() ** 2) + tf.reduce_sum(tf.sin(frozen * w)))


@program(1, 1, 0)
def a_gradient_inside_a_loop():
    w = weights(3)

    def attack(i, x):
        return i + 1, x + 0.1 * tf.gradients(tf.reduce_sum(tf.sin(x * w)), x)[0]

    return steps(tf.while_loop(lambda i, x: i < 3, attack, [0, tf.ones(3)], back_prop=False)[1])


@program(1, 2, 1)
def a_gradient_penalty():
    w, x = weights(3, 2), tf.random_normal([4, 3])
    (slope,) = tf.gradients(tf.tanh(tf.matmul(x, w)), x)
    return train(tf.reduce_mean((tf.norm(slope, axis=1) - 1) ** 2))


@program(0, 2, 0)
def options_of_gradients_and_a_fed_intermediate():
    a = tf.constant([1.0, 2.0])
    b = 2 * a
    h = tf.nn.relu(a * b)
    gradients = tf.gradients([h * b, a * a], [a, b], [tf.constant([3.0, -1.0]), None], stop_gradients=[b])
    return steps(gradients, {h: [0.0, 5.0]}, 1)


@program(1, 2, 4)
def resource_variables():
    table, w = weights(5, 2, use_resource=True), weights(2, use_resource=True)
    loss = tf.reduce_sum(tf.gather(table, [3, 3, 0]) * w)
    return steps([loss, tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss)])


@program(1, 0, 4)
def assignments_in_order():
    a, b, c, count = weights(4), weights(4), weights(2, 2), tf.Variable(0)
    with tf.control_dependencies([tf.scatter_add(a, [1, 1], [2.0, 3.0]), tf.count_up_to(count, 9)]):
        copied = tf.assign(b, a * 2)
    with tf.control_dependencies([c[0].assign([1.0, 2.0])]):
        changed = tf.scatter_nd_update(c, [[1, 1]], [tf.reduce_sum(copied)])
    return steps(tf.accumulate_n([changed * 1, changed * 2]))


@program(1, 1, 1)
def a_dataset():
    dataset = tf.data.Dataset.from_tensor_slices(numbers(8, 2)).shuffle(8).map(tf.sin).batch(2).repeat()
    return train(tf.reduce_sum(tf.square(dataset.make_one_shot_iterator().get_next() - weights(2))))


@program(1, 1, 1)
def a_queue_runner_and_a_table():
    words = tf.train.batch([tf.train.string_input_producer(["a", "b", "c"], shuffle=False).dequeue()], 2)
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1.0, 2.0]), -1.0)
    loss = tf.reduce_sum(tf.square(table.lookup(words) - weights(2)))
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    with tf.train.MonitoredSession() as session:
        return [session.run([loss, step]) for _ in range(4)]


@program(2, 0, 2)
def summaries_and_metrics():
    values = tf.sigmoid(tf.random_normal([5]))
    tf.summary.histogram("values", values)
    return steps([tf.summary.merge_all(), tf.metrics.mean(values)[1]])


@program(1, 2, 2)
def functions():
    w, v = weights(3), weights(3, use_resource=True)

    @tf.function.Defun(tf.float32)
    def square(x):
        return x * x

    @tf.function.Defun(tf.float32)
    def nested(x):
        return tf.sin(square(x))

    @tf.function(autograph=False)
    def traced(x):
        return tf.cond(x[0] > 0, lambda: x * v, lambda: x - v)

    return train(tf.reduce_sum(nested(w) * traced(w * 2)))


@program(1, 1, 1)
def custom_gradients_in_a_loop():
    w, scale = weights(3), tf.placeholder(tf.float32, [])

    @tf.custom_gradient
    def soft(x):
        e = tf.exp(x)
        return tf.log(1 + e), lambda upstream: upstream * scale * e

    def body(i, y):
        with tf1compat.gradient_override_map({"Round": "Identity"}):
            return i + 1, soft(y * w) + tf.round(y)

    return train(tf.reduce_sum(tf.while_loop(lambda i, y: i < 3, body, [0, tf.ones(3)])[1]), {scale: 0.01})


@program(1, 1, 1)
def a_random_gradient_in_a_loop():
    @tf.custom_gradient
    def noisy(x):
        return tf.identity(x), lambda upstream: upstream * x + tf.random_normal([3])

    w = weights(3)
    _, y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, noisy(tf.sin(y * w))), [0, w], parallel_iterations=1)
    return train(tf.reduce_sum(y))


@program(1, 1, 1)
def float64_and_complex_numbers():
    w = tf.Variable(numbers(4, dtype=np.float64))
    return train(tf.reduce_sum(tf.abs(tf.signal.fft(tf.complex(w, w * w)))))


@program(1, 1, 1)
def a_sparse_feed():
    ids = tf.sparse_placeholder(tf.int64)
    loss = tf.reduce_sum(tf.nn.embedding_lookup_sparse(weights(6, 2), ids, None, combiner="mean") ** 2)
    return train(loss, {ids: tf.SparseTensorValue([[0, 0], [0, 1], [1, 0]], [5, 2, 5], [2, 2])})


@program(2, 2, 2)
def two_graphs_and_ops_made_after_the_first_run():
    first = train(tf.reduce_sum(weights(2) ** 2 * tf.random_normal([2])))
    later = steps(tf.random_normal([2], name="later").op.inputs[0].op.inputs[0], count=1)
    with tf.Graph().as_default():
        return first, later, train(tf.reduce_sum(weights(3) ** 2))


@pytest.mark.parametrize(("function", "counts"), PROGRAMS)
def test_program(function, counts):
    report, results = verify(function)
    assert (report.verdict, agreed(report), skipped(report), races(report)) == ("agree", counts, [], []), text(report)
    np.testing.assert_equal(results, run(function))


OPTIMIZERS = {
    "Adadelta": lambda: tf.train.AdadeltaOptimizer(1.0),
    "Adagrad": lambda: tf.train.AdagradOptimizer(0.1),
    "AdagradDA": lambda: tf.train.AdagradDAOptimizer(0.1, tf.constant(3, tf.int64)),
    "Adam": lambda: tf.train.AdamOptimizer(0.1),
    "Ftrl": lambda: tf.train.FtrlOptimizer(0.1, l1_regularization_strength=0.01),
    "FtrlShrinkage": lambda: tf.train.FtrlOptimizer(0.1, l2_shrinkage_regularization_strength=0.01),
    "GradientDescent": lambda: tf.train.GradientDescentOptimizer(0.1),
    "Nesterov": lambda: tf.train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
    "ProximalAdagrad": lambda: tf.train.ProximalAdagradOptimizer(0.1, l1_regularization_strength=0.01),
    "ProximalGradientDescent": lambda: tf.train.ProximalGradientDescentOptimizer(0.1, 0.01),
    "RMSProp": lambda: tf.train.RMSPropOptimizer(0.1, momentum=0.5),
    "RMSPropCentered": lambda: tf.train.RMSPropOptimizer(0.1, centered=True),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_optimizer_on_dense_and_sparse_gradients_of_both_kinds_of_variable(name):
    def function():
        variables = [weights(4, 2, use_resource=is_resource) for is_resource in (False, True, False, True)]
        rows = [tf.gather(it, [2, 2, 0]) for it in variables[:2]] + [it * 1.5 for it in variables[2:]]
        return steps(OPTIMIZERS[name]().minimize(tf.add_n([tf.reduce_sum(tf.sin(it)) for it in rows])), count=2)[1]

    report, variables = verify(function)
    assert (report.verdict, agreed(report), skipped(report)) == ("agree", (0, 4, len(variables)), []), text(report)


def test_a_gradient_that_is_zero_but_for_rounding_is_no_difference():
    """Batch norm cancels the bias before it, and Adam makes full steps of the noise that is left."""

    def function():
        h = tf.constant(numbers(64, 8))
        h = tf.layers.batch_normalization(tf.layers.dense(h, 8), training=True)
        loss = tf.reduce_mean(tf.sin(h) * h + tf.tanh(h))
        return steps(tf.train.AdamOptimizer(0.1).minimize(loss))

    report, _ = verify(function, runs=3)
    assert (report.verdict, agreed(report), skipped(report)) == ("agree", (0, 4, 14), []), text(report)


@pytest.mark.parametrize("seed", [None, 3])
def test_draws_in_overlapping_iterations_are_left_alone_if_they_are_seeded(seed):
    def function():
        # The raw op: around `tf.random_uniform` with a seed, the emulation makes a loop run in order.
        def draw():
            return tf.raw_ops.RandomUniform(shape=tf.zeros([0], tf.int32), dtype=tf.float32, seed=seed, seed2=seed)

        return train(tf.reduce_sum(tf.map_fn(lambda x: tf.sin(x * draw()), weights(4))))

    report, _ = verify(function)
    assert (report.verdict, agreed(report)) == ("agree", (1, 1, 1)), text(report)
    assert [what for what, _ in skipped(report)] == (["the script's own numbers"] if seed else [])


def test_what_the_graph_optimizer_changes_is_reported_as_rounding():
    def function():
        x = tf.placeholder(tf.float32, [2])
        return steps(((x + 1e4) - 1e4) * 3, {x: [1e-4, 2e-4]}, 1)  # A session folds the constants.

    report, _ = verify(function)
    assert report.verdict == "agree"
    assert "Rounding" in text(report)


@pytest.mark.skipif(IS_TF1, reason="1.15 cannot differentiate every such loop")
def test_control_flow_made_of_functions():
    def function():
        tf.enable_control_flow_v2()
        try:
            return train(tf.reduce_sum(tf.map_fn(lambda x: tf.cond(x > 0, lambda: x * x, lambda: -x), weights(4))))
        finally:
            tf.disable_control_flow_v2()

    report, _ = verify(function)
    assert (report.verdict, agreed(report), skipped(report)) == ("agree", (1, 1, 1), []), text(report)


def test_keras_trains_through_callables():
    def function():
        model = tf.keras.Sequential([tf.keras.layers.Dropout(0.5, input_shape=[3]), tf.keras.layers.Dense(2)])
        model.compile("sgd", "mse")
        losses = [model.train_on_batch(numbers(4, 3), numbers(4, 2)) for _ in range(3)]
        return losses, model.get_weights()

    report, results = verify(function)
    assert (report.verdict, agreed(report), skipped(report)) == ("agree", (1, 2, 3), []), text(report)
    np.testing.assert_equal(results, run(function))
