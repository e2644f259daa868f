"""The tuned calls against TensorFlow's own `run`, which gives each op its usual kernel and thread."""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.speed.test_cache import CachedSession
from tf1compat._tf import runtime_graph
from tf1compat.speed import threads

RANDOM = np.random.RandomState(0)
KERNEL, WEIGHTS = (RANDOM.randint(-2, 3, shape).astype("float32") for shape in [(3, 3, 8, 8), (2048, 40)])
LAYERS = {
    "convolution": lambda x: tf.nn.relu(
        tf.nn.bias_add(tf.nn.conv2d(x, tf.Variable(KERNEL), [1] * 4, "SAME"), [1.0] * 8)
    ),
    "strided": lambda x: tf.nn.conv2d(x, tf.Variable(np.tile(KERNEL, 4)), [1, 2, 2, 1], "VALID"),
    "depthwise": lambda x: tf.nn.depthwise_conv2d(x, tf.Variable(KERNEL), [1] * 4, "SAME"),
    "volume": lambda x: tf.nn.conv3d(x[:, None], tf.Variable(KERNEL[None]), [1] * 5, "SAME"),
    "pooling": lambda x: tf.nn.max_pool(x * tf.Variable(1.0), [1, 3, 3, 1], [1, 2, 2, 1], "SAME"),
    "product": lambda x: tf.nn.relu(tf.matmul(tf.reshape(x, [-1, 2048]), tf.Variable(WEIGHTS))),
    "attention": lambda x: tf.matmul(*[tf.reshape(x * tf.Variable(1.0), [-1, 64, 32])] * 2, transpose_b=True),
    "branch": lambda x: tf.cond(tf.size(x) > 2048, lambda: LAYERS["pool_of"](x), lambda: x) * tf.Variable(1.0),
}
LAYERS["pool_of"] = lambda x: tf.nn.max_pool(tf.nn.conv2d(x, KERNEL, [1] * 4, "SAME"), [1, 2, 2, 1], [1] * 4, "SAME")
TIES = RANDOM.randint(-2, 3, (2, 16, 16, 8)).astype("float32")
SOME = RANDOM.rand(*TIES.shape) < 0.01
IMAGES = [TIES, TIES[:1], TIES[:0], np.where(SOME, np.nan, TIES), np.where(SOME, -np.inf, TIES), TIES - np.inf]


pytestmark = pytest.mark.usefixtures("graph")


def started(cls):
    session = cls()
    session.run(tf.global_variables_initializer())
    return session


def runs_on_calling_thread(fetches):
    session = started(CachedSession)
    session.run(fetches)
    return list(session._tf1compat_run_cache._callables.values())[-1].call.is_on_calling_thread


@pytest.mark.parametrize("layer", LAYERS)
def test_twins_give_the_same_values_and_leave_the_graph_alone(graph, layer):
    x = tf.placeholder(tf.float32, [None, 16, 16, 8])
    y = LAYERS[layer](x)
    upstream = tf.reshape(tf.cast(tf.range(tf.size(y)) % 5, tf.float32), tf.shape(y))
    gradients = tf.gradients(y, [x, *tf.global_variables()], upstream, gate_gradients=True)
    fetches = [2 * tensor for tensor in (y, *gradients)]
    tuned, stock = started(CachedSession), started(tf.Session)
    if not runtime_graph.has_onednn(tuned):
        pytest.skip("this TensorFlow has no oneDNN to choose")
    before = graph.as_graph_def()
    # The usual kernels of these two leave an empty batch's gradient unset, and spread NaN through their padding.
    for images in IMAGES[:2] if layer in ("depthwise", "volume") else IMAGES:
        for ours, theirs in zip(tuned.run(fetches, {x: images}), stock.run(fetches, {x: images})):
            np.testing.assert_array_equal(ours, theirs)
    assert all(tuned._tf1compat_twins.values()) and tuned._tf1compat_twins
    assert graph.as_graph_def() == before


def test_an_op_with_a_twin_can_still_be_fed_and_fetched():
    x = tf.placeholder_with_default(TIES.reshape(2, -1), [None, 2048])
    product = tf.matmul(x, WEIGHTS)
    total, session, expected = tf.reduce_sum(product), CachedSession(), TIES.reshape(2, -1) @ WEIGHTS
    assert session.run(total) == expected.sum()
    np.testing.assert_array_equal(session.run([product, total])[0], expected)
    assert session.run(total, {product: np.ones([1, 40])}) == 40
    assert session.run(total + 1) == expected.sum() + 1


def test_shapes_that_do_not_fit_are_an_error():
    x = tf.placeholder(tf.float32)
    for result in tf.matmul(x, WEIGHTS), tf.nn.conv2d(x, KERNEL, [1] * 4, "VALID"):
        for shape in [3], [2, 5], [1, 8, 8, 3], [1, 1, 1, 8]:
            with pytest.raises(tf.errors.OpError):
                CachedSession().run(result + 1, {x: np.ones(shape)})


def test_denormal_numbers_are_zero_in_a_step_and_not_after_it():
    x = tf.placeholder(tf.float32)
    assert CachedSession().run(x * 1e-10, {x: 1e-30}) == tf.Session().run(x * 1e-10, {x: 1e-30}) == 0
    assert np.float32(1e-30) * np.float32(1e-10) > 0


def test_a_step_with_a_race_stays_in_the_pool():
    weight = tf.Variable(1.0)
    step = tf.train.GradientDescentOptimizer(0.1).minimize(tf.square(weight))
    assert not runs_on_calling_thread([step, weight * 3])


def test_the_gradient_of_a_loop_with_weights():
    weights, start = tf.Variable(np.array([[1.0, 2.0], [0.5, -1.0]])), tf.constant(np.array([[1.0, 3.0]]))
    _, end = tf.while_loop(lambda step, _: step < 3, lambda step, x: (step + 1, tf.matmul(x, weights)), (0, start))
    gradient = started(CachedSession).run(tf.gradients(end, start)[0])
    np.testing.assert_allclose(gradient[0], np.linalg.matrix_power([[1, 2], [0.5, -1]], 3).sum(1))


def test_only_a_step_of_small_ops_runs_alone():
    x = tf.placeholder(tf.float32, [None, 512])
    product = tf.matmul(x, tf.ones([512, 256]))
    largest = threads.largest_small_batch(tf.get_default_graph().get_operations())
    assert largest == 2**23 / (512 * 256)
    for batch, expected in (64, True), (65, False):
        rows = RANDOM.randint(-2, 3, (batch, 512)).astype("float32")
        assert threads.is_small([rows], largest) == expected
        np.testing.assert_array_equal(CachedSession().run(product, {x: rows})[:, 0], rows.sum(1))
    assert not threads.is_small([np.int32(10000)], largest)
    assert threads.largest_small_batch([tf.ones([1000, 1000]).op]) == -1
