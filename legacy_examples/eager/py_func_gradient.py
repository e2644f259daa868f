"""A NumPy function with a NumPy gradient."""

import numpy as np
import tensorflow as tf


def softplus(x):
    return np.logaddexp(x, np.float32(0.0))


def softplus_slope(x, upstream):
    return upstream / (1.0 + np.exp(-x))


@tf.custom_gradient
def model(x):
    y = tf.numpy_function(softplus, [x], tf.float32)
    return y, lambda upstream: tf.numpy_function(softplus_slope, [x, upstream], tf.float32)


def main():
    x = tf.Variable([-1.0, 0.0, 2.0])
    with tf.GradientTape() as tape:
        y = model(x)
    print("value", y.numpy(), "gradient", tape.gradient(y, x).numpy())


if __name__ == "__main__":
    main()
