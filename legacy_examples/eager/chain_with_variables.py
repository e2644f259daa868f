"""Feedback alignment: the error goes back through a fixed matrix instead of the transposed weights."""

import tensorflow as tf

FEEDBACK = [[1.0, -1.0, 0.5], [0.5, 2.0, -1.0]]


@tf.custom_gradient
def layer(x, weights, bias):
    def gradient(upstream):
        return tf.matmul(upstream, FEEDBACK), tf.matmul(x, upstream, transpose_a=True), tf.reduce_sum(upstream, 0)

    return tf.matmul(x, weights) + bias, gradient


class Model(tf.Module):
    def __init__(self):
        super().__init__()
        self.weights = tf.Variable([[0.1, 0.2], [0.3, -0.4], [-0.5, 0.6]], name="weights")
        self.bias = tf.Variable([0.0, 1.0], name="bias")

    def __call__(self, x):
        return layer(x, self.weights, self.bias)


def main():
    model, x = Model(), tf.Variable([[1.0, 2.0, 3.0]])
    with tf.GradientTape() as tape:
        y = model(x)
    print("gradients", *(gradient.numpy() for gradient in tape.gradient(y, [x, model.weights, model.bias])))


if __name__ == "__main__":
    main()
