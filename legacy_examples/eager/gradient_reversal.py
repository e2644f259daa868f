"""Gradient reversal: learn a feature that predicts the label but hides the domain."""

import numpy as np
import tensorflow as tf


@tf.custom_gradient
def reverse(x):
    return tf.identity(x), lambda upstream: -upstream


class Model(tf.Module):
    def __init__(self):
        super().__init__()
        self.encoder = tf.Variable([[0.5], [0.5]], name="encoder")
        self.label_head = tf.Variable([[1.0]], name="label_head")
        self.domain_head = tf.Variable([[1.0]], name="domain_head")

    def __call__(self, points):
        feature = tf.tanh(tf.matmul(points, self.encoder))
        return tf.matmul(feature, self.label_head), tf.matmul(reverse(feature), self.domain_head)


def samples():
    """Points whose first coordinate gives the label, and whose second gives away the domain."""
    random = np.random.RandomState(0)
    labels, domains = random.randint(2, size=(2, 256, 1)).astype(np.float32)
    points = 2.0 * np.hstack([labels, domains]) - 1.0 + 0.4 * random.randn(256, 2)
    return points.astype(np.float32), labels, domains


def main():
    points, labels, domains = samples()
    model = Model()
    for _ in range(60):
        with tf.GradientTape() as tape:
            label_logits, domain_logits = model(points)
            loss = tf.reduce_mean(
                tf.nn.sigmoid_cross_entropy_with_logits(labels, label_logits)
                + tf.nn.sigmoid_cross_entropy_with_logits(domains, domain_logits)
            )
        for variable, gradient in zip(model.variables, tape.gradient(loss, model.variables)):
            variable.assign_sub(0.5 * gradient)
    label_scores, domain_scores = model(points)
    print("label accuracy %.2f" % np.mean((label_scores.numpy() > 0) == labels))
    print("domain accuracy %.2f" % np.mean((domain_scores.numpy() > 0) == domains))


if __name__ == "__main__":
    main()
