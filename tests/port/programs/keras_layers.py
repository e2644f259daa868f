"""Layer objects of tf.keras and tf.layers in a session, held by a Keras model's subclass."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


class Block(tf.keras.Model):
    def __init__(self, units):
        super(Block, self).__init__()
        self.first = tf.keras.layers.Dense(units, activation="relu", kernel_initializer=fixed)
        self.second = tf.layers.Dense(2, kernel_initializer=fixed)

    def call(self, inputs):
        return self.second(self.first(inputs))


left, right = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [None, 3])
block = Block(5 if OTHER else 4)
distance = tf.reduce_sum(tf.square(block(left) - block(right)), 1)
loss = tf.reduce_mean(tf.keras.layers.Dense(1, kernel_initializer=fixed)(distance[:, None]) ** 2 - distance)
optimizer = tf.train.AdamOptimizer(0.02)
pairs = optimizer.compute_gradients(loss)
train_op = optimizer.apply_gradients([(tf.clip_by_norm(g, 0.1), v) for g, v in pairs if g is not None])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        value, _ = sess.run([loss, train_op], {left: wave(4, 3), right: np.ones((4, 3))})
    show(value, sess.run(block.first.kernel))
