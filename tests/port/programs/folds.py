"""One graph, whose variables and optimizer start afresh in each of several sessions."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

X = tf.placeholder(tf.float32, [None, 3])
Y = tf.placeholder(tf.float32, [None])
rate = tf.placeholder(tf.float32, [])
W = tf.Variable(wave(3, 1), name="weight")
b = tf.Variable(0.5, name="bias")
cost = tf.reduce_sum(tf.pow(tf.squeeze(tf.matmul(X, W)) + b - Y, 2))
optimizer = tf.train.AdamOptimizer(rate).minimize(cost)
init = tf.global_variables_initializer()

costs = []
for fold in range(3 if OTHER else 2):
    with tf.Session() as sess:
        sess.run(init)
        for epoch in range(3):
            sess.run(optimizer, feed_dict={X: wave(4 + fold, 3), Y: np.arange(4 + fold), rate: 0.1 / (epoch + 1)})
        costs.append([sess.run(cost, feed_dict={X: wave(2, 3), Y: [0, 1]}), sess.run(b)])
show(costs)
