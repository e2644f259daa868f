"""A square root whose slope stays finite at zero."""

import tensorflow as tf


@tf.custom_gradient
def model(x):
    root = tf.sqrt(tf.abs(x))
    return root, lambda upstream: upstream / (2.0 * root + 0.1)


def main():
    x = tf.Variable([0.0, 1.0, 4.0])
    with tf.GradientTape() as tape:
        y = model(x)
    print("value", y.numpy(), "gradient", tape.gradient(y, x).numpy())


if __name__ == "__main__":
    main()
