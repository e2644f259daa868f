import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered, gradient
from tf1compat import GradientError

X = np.array([1.0, -2.0], np.float32)


def test_several_inputs_and_outputs(mode):
    def function(a, b):
        def backward(a, b, for_sum, for_product, for_size):
            return for_sum + for_product * b, for_sum + for_product * a

        types = [tf.float32, tf.float32, tf.int32]
        total, product, _ = tf1compat.py_func(lambda a, b: (a + b, a * b, a.size), [a, b], types, grad=backward)
        return total + 10.0 * product

    with entered(mode):
        assert_close(derivatives(mode, function, X, 2 * X), [3 * X + 20 * X**2, 1 + 20 * X, 1 + 10 * X])


def test_results_get_the_declared_type_and_shape(sess):
    x = tf.placeholder(tf.float32, [None])
    y = tf1compat.py_func(np.float64, [x], tf.float32, grad=lambda a, dy: np.float64(dy), shape=x.shape, name="same")
    assert (y.op.name, y.shape.as_list()) == ("same", [None])
    assert [it.dtype for it in sess.run([y, *tf.gradients(y, x)], {x: X})] == [np.float32] * 2


@pytest.mark.parametrize(
    ("backward", "words"),
    [(lambda a, dy: (dy, dy), "2 gradients for 1 inputs"), (lambda a, dy: dy.sum(), r"returned shape \(\)")],
)
def test_a_wrong_numpy_gradient(mode, backward, words):
    with pytest.raises((GradientError, tf.errors.OpError), match=words):
        gradient(mode, lambda x: tf1compat.py_func(np.sin, [x], tf.float32, grad=backward), X)


@pytest.mark.parametrize("mode", ["session", "eager", "tape_inside_function"])
def test_a_numpy_gradient_refuses_a_second_derivative(mode):
    with pytest.raises(GradientError, match="no derivative of its own"):
        gradient(mode, lambda x: tf1compat.py_func(np.sin, [x], tf.float32, grad=lambda a, dy: dy), X, order=2)


@pytest.mark.tf2_only
def test_the_old_call_keeps_its_list_when_run_eagerly():
    (same,) = tf.py_func(lambda a: a, [X], [tf.float32])
    assert_close(same, X)
    assert tf.py_func(lambda text: text + b"!", ["a"], tf.string).numpy() == b"a!"
