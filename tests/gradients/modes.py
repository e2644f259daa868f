"""Running one function, and differentiating it, in each of the four modes."""

import contextlib

import numpy as np

import tf1compat.v1 as tf
from tf1compat._tf import behaviour

MODES = ("session", "eager", "tape_around_function", "tape_inside_function")


@contextlib.contextmanager
def entered(mode):
    with behaviour.tf1_graph() if mode == "session" else behaviour.eager_mode():
        yield


def derivatives(mode, function, *arrays, variables=(), order=1):
    """The value of `function`, then the gradients of its sum for the arrays and `variables`.

    With `order=2`, the gradients of the sum of the first array's gradient instead. Call it inside `entered(mode)`.
    """
    inputs = [tf.constant(array, tf.float32) for array in arrays]
    if mode == "session":
        value = function(*inputs)
        gradients = [value]
        for _ in range(order):
            gradients = tf.gradients(gradients[0], [*inputs, *variables])
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            return [it if it is None else session.run(tf.convert_to_tensor(it)) for it in (value, *gradients)]

    forward = tf.function(function, autograph=False) if mode == "tape_around_function" else function

    def differentiate(inputs, order):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            value, target, *_ = differentiate(inputs, order - 1) if order > 1 else [forward(*inputs)] * 2
        return [value, *tape.gradient(target, [*inputs, *variables])]

    outer = tf.function(differentiate, autograph=False) if mode == "tape_inside_function" else differentiate
    return [it if it is None else tf.convert_to_tensor(it).numpy() for it in outer(inputs, order)]


def gradient(mode, function, array, order=1):
    with entered(mode):
        return derivatives(mode, function, array, order=order)[1]


def assert_close(actual, expected):
    assert actual is not None
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)
