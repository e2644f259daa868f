"""Real TensorFlow 1.15 stores these values, and every environment checks them.

There, `pytest --tf1compat-store tests/test_across_versions.py` writes stored_values/ anew. The files are
committed, so the check also runs where 1.15 is not installed.
"""

import numpy as np
import pytest

import tf1compat.v1 as tf
from tf1compat._tf import IS_TF1

X = np.linspace(-2, 2, 24, dtype=np.float32).reshape(2, 3, 4) ** 3 / 4


@pytest.fixture(autouse=True)
def only_the_real_one_stores(pytestconfig):
    if pytestconfig.option.tf1compat_store and not IS_TF1:
        pytest.fail("these values must come from real TensorFlow 1.15")


@tf.RegisterGradient("AcrossVersionsClip")
def clip_gradient(op, grad):
    return tf.clip_by_value(grad * op.inputs[0], -0.5, 0.5)


def overridden(x):
    with tf.get_default_graph().gradient_override_map({"Sign": "AcrossVersionsClip"}):
        return tf.sign(x) * tf.tanh(x)


def defun(x):
    from tf1compat.v1.python.framework import function

    @function.Defun(tf.float32, python_grad_func=lambda op, grad: grad * tf.cos(op.inputs[0]))
    def rounded(value):
        return tf.round(value)

    return rounded(x) * x


def normalized(x):
    mean, variance = tf.nn.moments(x, [0, 1])
    return tf.nn.batch_normalization(x, mean, variance, None, None, 1e-3) ** 2 * x


@pytest.mark.parametrize("function", [overridden, defun, normalized])
def test_gradients(function, tf1compat_mode, tf1compat_values):
    tf1compat_values.check("result", tf1compat_mode.run(function, [X]))


@pytest.mark.parametrize("optimizer", ["Adam", "RMSProp", "Adagrad"])
def test_training(optimizer, sess, tf1compat_values):
    def start(shape, dtype, partition_info=None):
        return np.sin(np.arange(np.prod(list(map(int, shape))), dtype=np.float32)).reshape(shape) / 2

    with tf.variable_scope("model", initializer=start):
        outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(3), tf.constant(X), dtype=tf.float32)
        loss = tf.losses.sparse_softmax_cross_entropy([0, 1], tf.layers.dense(outputs[:, -1], 2))
    train = getattr(tf.train, f"{optimizer}Optimizer")(0.05).minimize(loss)
    sess.run(tf.global_variables_initializer())
    tf1compat_values.check("losses", np.array([sess.run([loss, train])[0] for _ in range(10)]), rtol=1e-3)
    tf1compat_values.check("variables", [variable.op.name for variable in tf.global_variables()])


def test_seeded_draws(sess, tf1compat_values):
    tf.set_random_seed(7)
    draws = tf.random_uniform([3]), tf.truncated_normal([3]), tf.nn.dropout(X[0], 0.5), tf.random_shuffle(tf.range(5))
    tf1compat_values.check("draws", sess.run(draws))
