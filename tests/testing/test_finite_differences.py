import numpy as np
import pytest

import tf1compat.v1 as tf1
from tf1compat._tf import tf
from tf1compat.errors import UsageError
from tf1compat.testing import assert_gradient, check_gradient, eager_mode

X = np.array([[-1.7, -0.6, 0.2], [0.4, 1.1, 2.3]], np.float32)


def with_gradient(forward, backward):
    return tf.custom_gradient(lambda x: (forward(x), lambda dy: dy * backward(x)))


@pytest.mark.parametrize("dtype, error", [(np.float32, 1e-2), (np.float64, 1e-5)])
@pytest.mark.parametrize("mode", ["session", "eager"])
def test_a_slightly_wrong_gradient_is_caught(mode, dtype, error):
    assert_gradient(with_gradient(tf.nn.softplus, tf.sigmoid), [X.astype(dtype)], mode=mode)
    wrong = with_gradient(tf.nn.softplus, lambda x: tf.sigmoid(x) * (1 + error))
    with pytest.raises(AssertionError, match=r"gradient of input 0: . of 6 elements differ"):
        assert_gradient(wrong, [X.astype(dtype)], mode=mode)


@pytest.mark.parametrize(
    "function, point",
    [
        (tf.math.log, X**2 / 1000),
        (tf.exp, X * 10),
        (lambda x: tf.sin(100 * x), X),
        (lambda x: tf.reduce_sum(x * x) + 100, X),
        (lambda x: tf.nn.softmax(tf.matmul(x, x, transpose_a=True)), X),
        (lambda x: (x + 1000) - 1000, X),
        (lambda x: tf.gather(x, [1, 1]), X),
        (tf.nn.relu, X - X[0, 2]),
        (tf.nn.relu, X - X[0, 2] + 1e-3),
        (tf.round, X),
        (lambda x: tf.reduce_max(x), np.float32([1, 3, 3])),
        (tf.square, np.float32(3)),
    ],
)
def test_right_gradients_raise_no_alarm(function, point):
    assert_gradient(function, [point], mode="eager")


def test_a_kink_is_left_out_and_mentioned():
    assert "1 elements have no clear slope" in str(assert_gradient(tf.abs, [[0.0, 1.0]]))


def test_an_override_is_seen():
    def identity_in_reverse(x):
        with tf1.get_default_graph().gradient_override_map({"Tanh": "Identity"}):
            return tf1.tanh(x)

    assert not check_gradient(identity_in_reverse, [X])


@pytest.mark.parametrize(
    "function",
    [tf.stop_gradient, with_gradient(tf.round, tf.ones_like), with_gradient(tf.exp, lambda x: x * np.nan)],
)
def test_missing_invented_and_nan_gradients_are_caught(function):
    assert not check_gradient(function, [X])


def test_variables_are_checked_and_restored():
    with eager_mode():
        weight = tf.Variable([0.0, 0.0, 0.0], name="weight")
    wrong = with_gradient(tf.sin, tf.sin)
    report = check_gradient(lambda x: x + wrong(weight * 1), [X], mode="eager")
    assert list(report.failures) == ["gradient of variable 'weight'"]
    with eager_mode():
        assert not weight.numpy().any()


def test_a_large_input_is_sampled():
    assert "5 of 600 elements were sampled" in str(assert_gradient(tf.tanh, [np.tile(X, 100)], max_elements=5))


@pytest.mark.parametrize(
    "function, point, options, complaint",
    [
        (tf.abs, [0.0], {}, "nothing to check"),
        (tf.abs, [1, 2], {}, "nothing to check"),
        (tf.argmax, X, {}, "nothing to check"),
        (tf.abs, X.astype(np.float16), {}, "not float16"),
        (lambda x: x * tf.random.uniform([]), X, {}, "other values on each call"),
        (tf.abs, X, {"mode": "graph"}, "choose from session"),
    ],
)
def test_what_cannot_be_checked_is_an_error(function, point, options, complaint):
    with pytest.raises(UsageError, match=complaint):
        check_gradient(function, [point], **options)
