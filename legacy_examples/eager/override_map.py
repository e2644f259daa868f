"""An activation whose incoming gradient is clipped."""

import tensorflow as tf


@tf.custom_gradient
def clip_gradient(x):
    return tf.identity(x), lambda upstream: tf.clip_by_value(upstream, -1.0, 1.0)


def model(x):
    return 3.0 * tf.square(clip_gradient(x * tf.sigmoid(x)))


def main():
    x = tf.Variable([-1.0, 0.1, 2.0])
    with tf.GradientTape() as tape:
        y = model(x)
    print("value", y.numpy(), "gradient", tape.gradient(y, x).numpy())


if __name__ == "__main__":
    main()
