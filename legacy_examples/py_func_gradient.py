"""A NumPy function with a NumPy gradient: py_func under an override map, with a second py_func going back."""

import numpy as np
import tensorflow as tf


def softplus(x):
    return np.logaddexp(x, np.float32(0.0))


def softplus_slope(x, upstream):
    return upstream / (1.0 + np.exp(-x))


@tf.RegisterGradient("NumpySoftplus")
def softplus_gradient(op, upstream):
    return tf.py_func(softplus_slope, [op.inputs[0], upstream], tf.float32)


def model(x):
    with tf.get_default_graph().gradient_override_map({"PyFunc": "NumpySoftplus"}):
        return tf.py_func(softplus, [x], tf.float32)


def main():
    x = tf.placeholder(tf.float32, [None])
    y = model(x)
    (gradient,) = tf.gradients(y, [x])
    with tf.Session() as sess:
        value, slope = sess.run([y, gradient], {x: [-1.0, 0.0, 2.0]})
    print("value", value, "gradient", slope)


if __name__ == "__main__":
    main()
