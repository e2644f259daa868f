import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered, gradient
from tf1compat import GradientError, change_gradient, standard_gradient, with_gradient

X = np.array([1.0, -2.0], np.float32)


def test_the_op_of_a_chain(mode):
    seen = []

    def backward(op, for_sum, for_product):
        seen.extend(op.variables)
        x, _, _ = op.inputs
        return for_sum * op.outputs[1], None, tf.reduce_sum(for_product * x)

    with entered(mode):
        scale, frozen, unused = tf.Variable(3.0), tf.Variable(1.0, trainable=False), tf.Variable(5.0)
        chain = with_gradient(backward)(lambda x, y, shift: (x + y + shift, x * scale * frozen))
        results = derivatives(mode, lambda x: tf.add(*chain(x, x, shift=1.0)), X, variables=[scale, unused])
    assert [it is scale for it in seen] == [True]
    assert_close(results[:2], [5 * X + 1, 3 * X])
    assert results[2:] == [X.sum(), None]


def test_a_variable_that_is_an_argument_is_not_listed_again(mode):
    with entered(mode):
        variable = tf.Variable(X)
        chain = with_gradient(lambda op, upstream: 4.0 * upstream)(tf.square)
        assert_close(derivatives(mode, lambda: chain(variable), variables=[variable])[1], [4, 4])


def test_a_chain_on_a_method(mode):
    class Layer:
        factor = 2.0

        @with_gradient(lambda op, upstream: -upstream)
        def __call__(self, x):
            return self.factor * x

    assert_close(gradient(mode, Layer().__call__, X), [-1, -1])


@pytest.mark.parametrize(
    ("wrapped", "expected"),
    [
        (with_gradient(lambda op, upstream: 3.0 * upstream)(tf.square), [9, 9]),
        (change_gradient(tf.square, lambda standard, upstream: standard + upstream), (2 * X + 1) * (2 * X**2 + 1)),
    ],
)
def test_inside_a_loop(mode, wrapped, expected):
    def twice(x):
        return tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, wrapped(a)), [0, x])[1]

    assert_close(gradient(mode, twice, X), expected)


def test_a_changed_function_runs_once(mode):
    """So the gradient meets the same random mask as the value."""
    dropped = change_gradient(lambda x: tf.nn.dropout(x, rate=0.5), lambda standard, _: -standard)

    def mismatch(x):
        if mode == "session":
            y = dropped(x)
            return y + tf.gradients(y, x)[0]
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = dropped(x)
        return y + tape.gradient(y, x)

    with entered(mode):
        assert_close(derivatives(mode, mismatch, np.ones(50), order=0 if mode == "session" else 1)[0], np.zeros(50))


def test_a_defun_has_no_standard_gradient(mode):
    with pytest.raises(GradientError, match="change_gradient"):
        gradient(mode, with_gradient(standard_gradient)(tf.square), X)
