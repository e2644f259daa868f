"""Cells that run as one kernel per step."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)
np.random.seed(0)

x = tf.placeholder(tf.float32, [None, 4, 3])
y = tf.placeholder(tf.float32, [None, 1])

lstm = tf.contrib.rnn.LSTMBlockCell(5, forget_bias=0.5, cell_clip=0.25, use_peephole=True)
hidden, _ = tf.nn.dynamic_rnn(lstm, x, dtype=tf.float32, scope="lower")
_, last = tf.nn.dynamic_rnn(tf.contrib.rnn.GRUBlockCell(2), hidden, dtype=tf.float32, scope="upper")
loss = tf.losses.mean_squared_error(y, tf.layers.dense(last, 1))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(10):
        sess.run(train, {x: np.random.randn(2, 4, 3), y: np.random.randn(2, 1)})
