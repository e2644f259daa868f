"""models.py MODEL STEPS [FACTOR]: trains a small model with no seed anywhere, on any TensorFlow from 0.12.

FACTOR multiplies the gradient that passes one hidden layer.
"""

import sys

import numpy as np
import tensorflow as tf

name, steps, factor = sys.argv[1], int(sys.argv[2]), float((sys.argv[3:] or [1])[0])
random = np.random.RandomState()


@tf.RegisterGradient("Scaled")
def scaled(op, grad):
    return grad * factor


def watched(x):
    with tf.get_default_graph().gradient_override_map({"Identity": "Scaled"}):
        return tf.identity(x)


def weights(*shape):
    return tf.Variable(tf.truncated_normal(shape, stddev=0.5))


def dense(x, units):
    return tf.matmul(x, weights(int(x.get_shape()[1]), units)) + tf.Variable(tf.zeros([units]))


def mlp(x):
    return tf.nn.dropout(watched(tf.nn.relu(dense(tf.reshape(x, [-1, 16]), 6))), keep)


def convnet(x):
    x = tf.layers.conv2d(tf.reshape(x, [-1, 4, 4, 1]), 3, 3, padding="same")
    x = tf.nn.relu(tf.layers.batch_normalization(watched(x), training=keep < 1))
    return tf.layers.dropout(tf.reshape(tf.layers.max_pooling2d(x, 2, 2), [-1, 12]), 0.2, training=keep < 1)


def lstm(x):
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicLSTMCell(3), output_keep_prob=keep)
    return watched(tf.reduce_sum(tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)[0], 1))


images = tf.placeholder(tf.float32, [None, 4, 4])
labels = tf.placeholder(tf.int64, [None])
keep = tf.placeholder(tf.float32, [])
logits = dense(globals()[name](images), 2)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(logits=logits, labels=labels), name="loss")
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32), name="accuracy")
with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
    train = tf.train.AdamOptimizer(0.01).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(1, steps + 1):
        batch = random.randn(8, 4, 4)
        feed = {images: batch, labels: batch[:, 0].sum(1) > 0}
        if step % 10:
            sess.run([train, loss], dict(feed, **{keep.name: 0.8}))
        else:
            print(sess.run({"loss": loss, "accuracy": accuracy}, dict(feed, **{keep.name: 1.0})))
