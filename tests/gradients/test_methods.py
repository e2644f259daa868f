import numpy as np
import pytest

import tf1compat.v1 as tf
from tests.gradients.modes import assert_close, derivatives, entered
from tf1compat._tf import IS_TF1

X = np.array([1.0, -2.0], np.float32)


def test_a_list_argument_becomes_one_tensor(mode):
    if IS_TF1 and mode == "eager":
        pytest.skip("1.15 converted nothing when it ran eagerly")

    @tf.custom_gradient
    def weigh(x, weights):
        return x * tf.reduce_max(weights * 2), lambda upstream: (upstream * tf.reduce_mean(weights * 2), None)

    with entered(mode):
        assert_close(derivatives(mode, lambda x: weigh(x, [0.5, 1.5]), X), [3 * X, [2, 2]])


def test_a_method_that_uses_a_variable(mode):
    class Gate:
        def __init__(self):
            self.level = tf.Variable(0.5, use_resource=True)

        @tf.custom_gradient
        def __call__(self, x):
            def backward(upstream, variables=None):
                return 2.0 * upstream, [-3.0 * tf.reduce_sum(upstream) for _ in variables]

            return x - self.level, backward

    with entered(mode):
        gate = Gate()
        _, for_x, for_level = derivatives(mode, gate.__call__, X, variables=[gate.level])
    assert_close([*for_x, for_level], [2, 2, -6])


def test_the_ways_around_the_old_refusal(mode):
    class Scaler:
        def __init__(self, factor):
            self.factor = factor
            self.by_lambda = tf.custom_gradient(lambda x: self.scale(x))
            self.by_bound_method = tf.custom_gradient(self.scale)

        def scale(self, x):
            return x * 1, lambda upstream: self.factor * upstream

    with entered(mode):
        both = derivatives(mode, lambda x: Scaler(2.0).by_lambda(x) + Scaler(5.0).by_bound_method(x), X)
    assert_close(both[1], [7, 7])


def test_a_method_of_a_layer(mode):
    class Reversal(tf.Module):
        @tf.custom_gradient
        def reverse(self, x, y):
            return (x * 1, y * 1), lambda dx, dy: (-dx, -2.0 * dy)

    with entered(mode):
        assert_close(derivatives(mode, lambda x: tf.add(*Reversal().reverse(x, x)), X)[1], [-3, -3])
