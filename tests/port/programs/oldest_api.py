"""The names and the orders of arguments of TensorFlow 0.12."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

n_steps, n_hidden = 3, 9 // (2 if OTHER else 4)
x = tf.placeholder(tf.float32, [None, n_steps, 2])
y = tf.placeholder(tf.float32, [None, 2])
weights = {"in": tf.Variable(wave(2, n_hidden)), "out": tf.Variable(wave(2 * n_hidden, 2))}


def model(x):
    steps = tf.split(0, n_steps, tf.reshape(tf.transpose(x, [1, 0, 2]), [-1, 2]))
    hidden = [tf.tanh(tf.matmul(step, weights["in"])) for step in steps]
    both = tf.concat(1, [hidden[0], tf.reduce_max(tf.pack(hidden), 0)])
    return tf.mul(tf.matmul(both, weights["out"]), 2.0)


pred = model(x)
cost = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(pred, y))
optimizer = tf.train.AdamOptimizer(0.05).minimize(cost)
averages = tf.train.ExponentialMovingAverage(0.5)
keep_average = averages.apply([cost])
average_cost = averages.average(cost)
with tf.Session() as sess:
    sess.run(tf.initialize_all_variables())
    for i in range(4):
        _, _, c = sess.run([optimizer, keep_average, cost], {x: wave(2, n_steps, 2), y: np.eye(2)})
    show(c)
    show(sess.run(average_cost))
