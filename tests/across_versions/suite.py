"""Gradients, training and seeded draws that real TensorFlow 1.15 answers, and that every environment checks."""

import functools
import importlib
from pathlib import Path

import numpy as np

from tests.oracles.answers import plain
from tests.oracles.suites import Scenarios

HERE = Path(__file__).parent
X = np.linspace(-2, 2, 24, dtype=np.float32).reshape(2, 3, 4) ** 3 / 4


def described(arrays):
    return [[array.dtype.name, plain(array)] for array in arrays]


@functools.lru_cache(maxsize=None)
def _register_clipping(tf):
    @tf.RegisterGradient("AcrossVersionsClip")
    def clip_gradient(op, grad):
        return tf.clip_by_value(grad * op.inputs[0], -0.5, 0.5)


def overridden(tf, x):
    _register_clipping(tf)
    with tf.get_default_graph().gradient_override_map({"Sign": "AcrossVersionsClip"}):
        return tf.sign(x) * tf.tanh(x)


def defun(tf, x):
    root = "tensorflow" if hasattr(tf.contrib, "__file__") else "tf1compat.v1"
    function = importlib.import_module(f"{root}.python.framework.function")

    @function.Defun(tf.float32, python_grad_func=lambda op, grad: grad * tf.cos(op.inputs[0]))
    def rounded(value):
        return tf.round(value)

    return rounded(x) * x


def normalized(tf, x):
    mean, variance = tf.nn.moments(x, [0, 1])
    return tf.nn.batch_normalization(x, mean, variance, None, None, 1e-3) ** 2 * x


def output_and_gradient(tf, function):
    x = tf.placeholder_with_default(X, X.shape)
    output = function(tf, x)
    with tf.Session() as session:
        return described(session.run([output, *tf.gradients(output, x)], {x: X}))


def training(tf, optimizer):
    def start(shape, dtype, partition_info=None):
        return np.sin(np.arange(np.prod(list(map(int, shape))), dtype=np.float32)).reshape(shape) / 2

    with tf.variable_scope("model", initializer=start):
        outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(3), tf.constant(X), dtype=tf.float32)
        loss = tf.losses.sparse_softmax_cross_entropy([0, 1], tf.layers.dense(outputs[:, -1], 2))
    train = getattr(tf.train, f"{optimizer}Optimizer")(0.05).minimize(loss)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        losses = np.array([session.run([loss, train])[0] for _ in range(10)])
    return {"losses": described([losses]), "variables": [variable.op.name for variable in tf.global_variables()]}


def seeded_draws(tf):
    tf.set_random_seed(7)
    draws = tf.random_uniform([3]), tf.truncated_normal([3]), tf.nn.dropout(X[0], 0.5), tf.random_shuffle(tf.range(5))
    with tf.Session() as session:
        return described(session.run(draws))


DIFFERENTIATED = {"overridden": overridden, "defun": defun, "normalized": normalized}
GRADIENTS = Scenarios(
    HERE,
    "gradients",
    "1.15",
    {name: functools.partial(output_and_gradient, function=function) for name, function in DIFFERENTIATED.items()},
)
TRAINING = Scenarios(
    HERE,
    "training",
    "1.15",
    {name: functools.partial(training, optimizer=name) for name in ("Adam", "RMSProp", "Adagrad")},
)
DRAWS = Scenarios(HERE, "draws", "1.15", {"seeded": seeded_draws})
SUITES = [GRADIENTS, TRAINING, DRAWS]
