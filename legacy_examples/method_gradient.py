"""tf.custom_gradient on a method, which TensorFlow 1.x refused, beside the usual way around that."""

import tensorflow as tf


class Quantiser(object):
    """Rounds to a grid, and lets a share of the gradient straight through."""

    def __init__(self, spacing, share):
        self.spacing, self.share = spacing, share
        self.by_lambda = tf.custom_gradient(lambda x: self._snap(x))

    @tf.custom_gradient
    def by_decorator(self, x):
        return self._snap(x)

    def _snap(self, x):
        return tf.round(x / self.spacing) * self.spacing, lambda upstream: self.share * upstream


def model(x):
    return Quantiser(0.5, 1.0).by_decorator(x) * Quantiser(0.25, 0.1).by_lambda(x)


def main():
    x = tf.placeholder(tf.float32, [None])
    y = model(x)
    (gradient,) = tf.gradients(y, [x])
    with tf.Session() as sess:
        value, slope = sess.run([y, gradient], {x: [-0.8, 0.3, 1.4]})
    print("value", value, "gradient", slope)


if __name__ == "__main__":
    main()
