"""A model that is trained under hooks, and whose padding row is reset by an assignment to a slice."""

import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 3])
w = tf.get_variable("w", [3, 2])
loss = tf.reduce_mean((tf.matmul(x, w) - 1) ** 2)
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_or_create_global_step())
reset_padding = w[0].assign(tf.zeros([2]))
with tf.train.MonitoredTrainingSession(checkpoint_dir="checkpoints", hooks=[tf.train.NanTensorHook(loss)]) as sess:
    for _ in range(5):
        feeds = {x: np.ones((4, 3))}
        sess.run(train, feeds)
        sess.run(reset_padding, feeds)
