"""Normalizations that keep their own state: by moving averages in a condition, by assignments, and spectral."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave
from tensorflow.python.training import moving_averages


def batch_norm(x, phase_train, scope="bn"):
    with tf.variable_scope(scope):
        size = x.get_shape().as_list()[-1]
        beta = tf.Variable(tf.constant(0.0, shape=[size]), name="beta")
        batch_mean, batch_var = tf.nn.moments(x, [0], name="moments")
        ema = tf.train.ExponentialMovingAverage(decay=0.5)

        def mean_var_with_update():
            ema_apply_op = ema.apply([batch_mean, batch_var])
            with tf.control_dependencies([ema_apply_op]):
                return tf.identity(batch_mean), tf.identity(batch_var)

        mean, var = tf.cond(
            phase_train, mean_var_with_update, lambda: (ema.average(batch_mean), ema.average(batch_var))
        )
        return tf.nn.batch_normalization(x, mean, var, beta, None, 1e-3)


def centered(x):
    running = tf.get_variable("running", x.get_shape()[-1:], initializer=tf.zeros_initializer, trainable=False)
    update = moving_averages.assign_moving_average(running, tf.reduce_mean(x, 0), 0.7, zero_debias=False)
    tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, update)
    return x - tf.stop_gradient(tf.reduce_mean(x, 0)), running


def spectral_norm(w):
    u = tf.get_variable("u", [1, w.shape[-1]], initializer=fixed, trainable=False)
    v_hat = tf.nn.l2_normalize(tf.matmul(u, w, transpose_b=True))
    u_hat = tf.nn.l2_normalize(tf.matmul(v_hat, w))
    sigma = tf.matmul(tf.matmul(tf.stop_gradient(v_hat), w), tf.stop_gradient(u_hat), transpose_b=True)
    with tf.control_dependencies([u.assign(u_hat)]):
        return w / sigma


x = tf.placeholder(tf.float32, [None, 3])
phase = tf.placeholder_with_default(False, [])
w = tf.get_variable("w", [3, 4], initializer=fixed)
h, running = centered(tf.matmul(x, spectral_norm(w) if OTHER else w))
loss = tf.reduce_mean(tf.square(tf.tanh(batch_norm(h, phase)) - 0.5))
minimize = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
train_op = tf.group(minimize, *tf.get_collection(tf.GraphKeys.UPDATE_OPS))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(4):
        sess.run(train_op, {x: wave(5, 3) + np.float32(i), phase: True})
    show(sess.run(loss, {x: wave(4, 3)}), sess.run(running))
