"""A hard step that is trained as if it were a sigmoid."""

import tensorflow as tf


@tf.custom_gradient
def model(x):
    soft = tf.sigmoid(x)
    return tf.cast(x > 0.0, tf.float32), lambda upstream: upstream * soft * (1.0 - soft)


def main():
    x = tf.Variable([-2.0, 0.5, 3.0])
    with tf.GradientTape() as tape:
        y = model(x)
    print("value", y.numpy(), "gradient", tape.gradient(y, x).numpy())


if __name__ == "__main__":
    main()
