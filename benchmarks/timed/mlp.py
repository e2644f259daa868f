"""Trains for as many steps as its argument says, and prints the median seconds of a step."""

import sys
import time

import numpy as np
import tensorflow as tf

images, labels = tf.placeholder(tf.float32, [None, 28, 28]), tf.placeholder(tf.int64, [None])
hidden = tf.layers.dense(tf.layers.flatten(images), 128, tf.nn.relu)
loss = tf.losses.sparse_softmax_cross_entropy(labels, tf.layers.dense(hidden, 10))
train = tf.train.AdamOptimizer(1e-4).minimize(loss)
batch, answers, seconds = np.random.rand(64, 28, 28).astype("float32"), np.random.randint(10, size=64), []
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(int(sys.argv[1])):
        began = time.perf_counter()
        session.run([train, loss], {images: batch, labels: answers})
        seconds.append(time.perf_counter() - began)
print(np.median(seconds))
