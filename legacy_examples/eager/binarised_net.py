"""A net whose weights and activations are all +1 or -1, trained with the straight-through estimator."""

import numpy as np
import tensorflow as tf


@tf.custom_gradient
def binarise(x):
    return tf.sign(x), lambda upstream: upstream * tf.cast(tf.abs(x) <= 1.0, tf.float32)


class Model(tf.Module):
    def __init__(self):
        super().__init__()
        self.first = tf.Variable(initial(9, 15), name="first")
        self.second = tf.Variable(initial(15, 1), name="second")

    def __call__(self, bits):
        hidden = binarise(tf.matmul(bits, binarise(self.first)) / 4.0)
        return tf.matmul(hidden, binarise(self.second)) / 4.0


def samples():
    """Vectors of nine signs, labelled by the majority of the first five."""
    bits = np.random.RandomState(0).choice([-1.0, 1.0], (256, 9)).astype(np.float32)
    return bits, np.sign(bits[:, :5].sum(1, keepdims=True))


def initial(*shape):
    return np.random.RandomState(sum(shape)).uniform(-0.5, 0.5, shape).astype(np.float32)


def main():
    bits, labels = samples()
    model = Model()
    print("accuracy before %.2f" % np.mean(np.sign(model(bits)) == labels))
    for _ in range(60):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.softplus(-labels * model(bits)))
        for variable, gradient in zip(model.variables, tape.gradient(loss, model.variables)):
            variable.assign_sub(gradient)
    print("accuracy after %.2f" % np.mean(np.sign(model(bits)) == labels))


if __name__ == "__main__":
    main()
