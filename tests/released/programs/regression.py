"""regression.py FACTOR: three unseeded steps with dropout. FACTOR multiplies the learning rate."""

import sys

import numpy as np
import tensorflow as tf

inputs = tf.placeholder(tf.float32, [None, 3], name="inputs")
weights = tf.Variable(tf.random_normal([3, 1]), name="weights")
loss = tf.reduce_mean(tf.square(tf.matmul(tf.nn.dropout(inputs, 0.8), weights) - 1), name="loss")
train = tf.train.MomentumOptimizer(0.1 * float(sys.argv[1]), 0.9).minimize(loss)

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(3):
        session.run([loss, train], {inputs: np.random.randn(4, 3)})
