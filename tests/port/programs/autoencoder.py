"""A template, tied weights, a straight-through estimator, a NumPy op with a gradient, and a lookup table."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave
from tensorflow.python.framework import ops


def py_func(func, inp, Tout, name=None, grad=None):
    unique = "PyFuncGrad" + str(np.random.randint(0, 10**8))
    tf.RegisterGradient(unique)(grad)
    g = tf.get_default_graph()
    with g.gradient_override_map({"PyFunc": unique}):
        return tf.py_func(func, inp, Tout, stateful=True, name=name)


def _cube_grad(op, grad):
    return grad * 2 * op.inputs[0] ** 2


def cube(x, name=None):
    with ops.name_scope(name, "Cube", [x]) as name:
        y = py_func(lambda v: v**3, [x], [tf.float32], name=name, grad=_cube_grad)[0]
        y.set_shape(x.get_shape())
        return y


def quantize(x, bits):
    n = float(2**bits - 1)
    with tf.get_default_graph().gradient_override_map({"Round": "Identity"}):
        return tf.round(x * n) / n


class FlipGradientBuilder(object):
    def __init__(self):
        self.num_calls = 0

    def __call__(self, x, scale=1.0):
        grad_name = "FlipGradient%d" % self.num_calls

        @ops.RegisterGradient(grad_name)
        def _flip_gradients(op, grad):
            return [tf.negative(grad) * scale]

        g = tf.get_default_graph()
        with g.gradient_override_map({"Identity": grad_name}):
            y = tf.identity(x)
        self.num_calls += 1
        return y


flip_gradient = FlipGradientBuilder()


def encode(x):
    w = tf.get_variable("w", [4, 3], initializer=fixed)
    return quantize(tf.tanh(tf.matmul(x, w)), 6 if OTHER else 3), w


encoder = tf.make_template("encoder", encode)
words = tf.placeholder(tf.string, [None])
strength = tf.placeholder(tf.float32, [])
table = tf.contrib.lookup.HashTable(tf.contrib.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), 0)
x = tf.gather(tf.constant(wave(3, 4)), table.lookup(words))
code, w = encoder(x)
again, _ = encoder(tf.matmul(code, tf.transpose(w)))
start = tf.Variable(wave(2, 3))
critic = tf.Variable(start.initialized_value()[0])
loss = tf.reduce_sum(cube(again - 1) ** 2) + tf.reduce_sum(flip_gradient(code, strength) * critic)
train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    sess.run([tf.global_variables_initializer(), tf.tables_initializer()])
    show([sess.run([train, loss], {words: ["b", "x", "a"], strength: i})[1] for i in range(4)], sess.run(w))
