"""Old gradients inside today's Keras: Keras 3 on the newest TensorFlow."""

import numpy as np
import pytest

import tf1compat
import tf1compat.v1 as tf1
from tests.gradients.modes import assert_close
from tf1compat._tf import tf

pytestmark = pytest.mark.tf2_only


@pytest.fixture
def keras():
    import keras

    keras.utils.set_random_seed(0)
    return keras


def sign_by_override(x):
    with tf1.get_default_graph().gradient_override_map({"Sign": "Identity"}):
        return tf1.sign(x)


@tf1.function.Defun(tf1.float32, grad_func=tf1.function.Defun()(lambda x, upstream: upstream))
def sign_by_defun(x):
    return tf1.sign(x)


@pytest.mark.parametrize("run_eagerly", [False, True])
@pytest.mark.parametrize("sign", [sign_by_override, sign_by_defun], ids=["override", "defun"])
def test_fit_trains_through_an_old_gradient(keras, sign, run_eagerly):
    """The standard gradient of a sign is zero, so the first layer moves only by the old one."""
    x = np.random.RandomState(0).randn(64, 2).astype(np.float32)
    y = np.sign(x[:, :1] - x[:, 1:])
    first = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")
    last = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones", trainable=False)
    model = keras.Sequential([keras.Input([2]), first, keras.layers.Lambda(lambda it: sign(it)), last])
    model.compile(keras.optimizers.SGD(0.5), "mse", run_eagerly=run_eagerly)
    model.fit(x, y, batch_size=64, epochs=4, verbose=0)

    expected = np.ones((2, 1))
    for _ in range(4):
        expected -= 0.5 * x.T @ (2 * (np.sign(x @ expected) - y) / len(x))
    assert_close(first.get_weights()[0], expected)
    assert np.mean(model(x).numpy() == y) > 0.9


@pytest.mark.parametrize("traced", [False, True])
def test_guided_backpropagation_through_a_finished_model(keras, traced):
    dense = keras.layers.Dense
    model = keras.Sequential([keras.Input([5]), dense(8, "relu"), keras.layers.Dense(8), keras.layers.ReLU(), dense(1)])
    call = tf.function(model) if traced else model
    x = tf.constant(np.random.RandomState(0).randn(3, 5), tf.float32)

    def saliency():
        with tf.GradientTape() as tape:
            tape.watch(x)
            score = call(x)
        return tape.gradient(score, x)

    def guided(op, upstream):
        return tf.nn.relu(upstream) * tf.cast(op.outputs[0] > 0, tf.float32)

    w1, _, w2, _, w3, _ = model.get_weights()
    h1 = np.maximum(x.numpy() @ w1, 0)
    h2 = np.maximum(h1 @ w2, 0)
    plain = (((w3.T * (h2 > 0)) @ w2.T) * (h1 > 0)) @ w1.T
    assert_close(saliency(), plain)
    with tf1compat.gradient_override_map({"Relu": guided}):
        assert_close(saliency(), (np.maximum((np.maximum(w3.T, 0) * (h2 > 0)) @ w2.T, 0) * (h1 > 0)) @ w1.T)
    assert_close(saliency(), plain)
