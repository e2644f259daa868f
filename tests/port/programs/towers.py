"""Towers that share their variables, averaged gradients, and gradients that are accumulated."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave

TOWERS = 3 if OTHER else 2


def tower_loss(x, y):
    hidden = tf.layers.dense(x, 4, tf.tanh, kernel_initializer=fixed, name="hidden")
    return tf.reduce_mean(tf.square(tf.layers.dense(hidden, 1, kernel_initializer=fixed, name="out") - y))


def average_gradients(tower_grads):
    average_grads = []
    for grad_and_vars in zip(*tower_grads):
        grads = [tf.expand_dims(g, 0) for g, _ in grad_and_vars]
        average_grads.append((tf.reduce_mean(tf.concat(grads, 0), 0), grad_and_vars[0][1]))
    return average_grads


X = tf.placeholder(tf.float32, [6, 3])
Y = tf.placeholder(tf.float32, [6, 1])
opt = tf.train.AdamOptimizer(0.05)
tower_grads = []
with tf.variable_scope(tf.get_variable_scope()):
    for i, (x, y) in enumerate(zip(tf.split(X, TOWERS), tf.split(Y, TOWERS))):
        with tf.device("/cpu:0"), tf.name_scope("tower_%d" % i):
            loss = tower_loss(x, y)
            tf.get_variable_scope().reuse_variables()
            tower_grads.append(opt.compute_gradients(loss))
grads = average_gradients(tower_grads)
sums = [tf.Variable(tf.zeros_like(v.initialized_value()), trainable=False) for v in tf.trainable_variables()]
zero_ops = [total.assign(tf.zeros_like(total)) for total in sums]
accumulate_ops = [sums[i].assign_add(pair[0]) for i, pair in enumerate(grads)]
train_op = opt.apply_gradients([(sums[i], v) for i, v in enumerate(tf.trainable_variables())])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(zero_ops)
        for scale in (1, 2):
            sess.run(accumulate_ops, {X: scale * wave(6, 3), Y: np.ones((6, 1))})
        sess.run(train_op)
    show(sess.run(loss, {X: wave(6, 3), Y: np.ones((6, 1))}))
