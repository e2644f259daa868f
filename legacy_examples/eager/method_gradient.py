"""tf.custom_gradient on a method."""

import tensorflow as tf


class Quantiser:
    """Rounds to a grid, and lets a share of the gradient straight through."""

    def __init__(self, spacing, share):
        self.spacing, self.share = spacing, share

    @tf.custom_gradient
    def snap(self, x):
        return tf.round(x / self.spacing) * self.spacing, lambda upstream: self.share * upstream


def model(x):
    return Quantiser(0.5, 1.0).snap(x) * Quantiser(0.25, 0.1).snap(x)


def main():
    x = tf.Variable([-0.8, 0.3, 1.4])
    with tf.GradientTape() as tape:
        y = model(x)
    print("value", y.numpy(), "gradient", tape.gradient(y, x).numpy())


if __name__ == "__main__":
    main()
