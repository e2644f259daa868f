"""A gradient computed from NumPy values. Eager tensors have them at hand."""

import numpy as np
import tensorflow as tf


@tf.custom_gradient
def model(x):
    y = np.tanh(x.numpy())
    return tf.constant(y), lambda upstream: tf.constant((1.0 - y**2) * upstream.numpy())


def main():
    x, gain = tf.constant([-1.0, 0.5, 1.5]), tf.Variable(0.1)
    for _ in range(30):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(model(gain * x) - tf.tanh(0.8 * x)))
        gain.assign_sub(tape.gradient(loss, gain))
    print("gain %.3f" % gain.numpy())


if __name__ == "__main__":
    main()
