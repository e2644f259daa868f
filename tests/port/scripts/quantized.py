"""Custom gradients of several idioms in one net: in a cell, with captured values, and in NumPy."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)
np.random.seed(0)

graph = tf.get_default_graph()
SLOPE = 0.7


def quantize(x, levels):
    with graph.gradient_override_map({"Round": "Identity"}):
        return tf.round(x * levels) / levels


def flip(x, scale):
    tf.RegisterGradient("Flip")(lambda op, upstream: -upstream * scale)
    with graph.gradient_override_map({"Identity": "Flip"}):
        return tf.identity(x)


def fractional(x):
    return x % 1.0 if x > 0 else 0.0


each_fractional = np.vectorize(fractional, otypes=[np.float32])
slope = lambda x: np.where(x > 0, SLOPE, 0).astype(np.float32)


@tf.RegisterGradient("Sawtooth")
def sawtooth_gradient(op, upstream):
    return upstream * tf.py_func(slope, [op.inputs[0]], tf.float32, stateful=False)


class Gate:
    def __init__(self):
        self.level = tf.get_variable("level", initializer=0.5, use_resource=True)

    @tf.custom_gradient
    def soften(self, x):
        e = tf.exp(x)

        def backward(upstream, variables=None):
            return upstream * (1 - 1 / (1 + e)), [-2 * tf.reduce_sum(upstream)]

        return tf.log(1 + e) - self.level, backward


def normalize(x, training):
    mean, variance = tf.nn.moments(x, [0])
    averages = tf.train.ExponentialMovingAverage(0.5)

    def update():
        with tf.control_dependencies([averages.apply([mean, variance])]):
            return tf.identity(mean), tf.identity(variance)

    m, v = tf.cond(training, update, lambda: (averages.average(mean), averages.average(variance)))
    return tf.nn.batch_normalization(x, m, v, None, None, 1e-3)


x = tf.placeholder(tf.float32, [None, 4])
scale = tf.placeholder(tf.float32, [])
training = tf.placeholder(tf.bool)

h = flip(normalize(tf.layers.dense(x, 3, use_bias=False), training), scale)
with graph.gradient_override_map({"PyFunc": "Sawtooth", "Relu": "Softplus"}):
    h = tf.py_func(lambda values: each_fractional(values), [h], tf.float32)
    h.set_shape([None, 3])
    h = tf.layers.dense(h, 3, tf.nn.relu)
h = Gate().soften(h)
cell = tf.nn.rnn_cell.BasicRNNCell(2, activation=lambda h: quantize(tf.tanh(h), 7.0))
outputs, _ = tf.nn.dynamic_rnn(cell, h[:, :, None], dtype=tf.float32)
loss = tf.losses.huber_loss(tf.ones_like(outputs), outputs)
train = tf.train.AdamOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(1000):
        sess.run(train, {x: np.random.randn(6, 4), scale: 0.3, training: True})
