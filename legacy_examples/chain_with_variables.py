"""One gradient for a chain of ops and the variables that it captures: feedback alignment.

The error goes back through a fixed matrix instead of the transposed weights.
"""

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function

FEEDBACK = np.array([[1.0, -1.0, 0.5], [0.5, 2.0, -1.0]], np.float32)


def layer_gradient(op, upstream):
    # What the body captures follows its parameters, in order of first use.
    x, _weights, _bias = op.inputs
    return tf.matmul(upstream, FEEDBACK), tf.matmul(x, upstream, transpose_a=True), tf.reduce_sum(upstream, 0)


def model(x):
    weights = tf.Variable([[0.1, 0.2], [0.3, -0.4], [-0.5, 0.6]], name="weights")
    bias = tf.Variable([0.0, 1.0], name="bias")

    @function.Defun(tf.float32, python_grad_func=layer_gradient)
    def layer(rows):
        return tf.matmul(rows, weights) + bias

    return layer(x)


def main():
    x = tf.placeholder(tf.float32, [None, 3])
    y = model(x)
    gradients = tf.gradients(y, [x] + tf.trainable_variables())
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print("gradients", *sess.run(gradients, {x: [[1.0, 2.0, 3.0]]}))


if __name__ == "__main__":
    main()
