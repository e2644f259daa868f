"""Gradient reversal: learn a feature that predicts the label but hides the domain."""

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import ops


@ops.RegisterGradient("ReverseGradient")
def reverse(op, upstream):
    return [tf.negative(upstream)]


def model(points):
    encoder = tf.Variable([[0.5], [0.5]], name="encoder")
    label_head = tf.Variable([[1.0]], name="label_head")
    domain_head = tf.Variable([[1.0]], name="domain_head")
    feature = tf.tanh(tf.matmul(points, encoder))
    with tf.get_default_graph().gradient_override_map({"Identity": "ReverseGradient"}):
        reversed_feature = tf.identity(feature)
    return tf.matmul(feature, label_head), tf.matmul(reversed_feature, domain_head)


def samples():
    """Points whose first coordinate gives the label, and whose second gives away the domain."""
    random = np.random.RandomState(0)
    labels, domains = random.randint(2, size=(2, 256, 1)).astype(np.float32)
    points = 2.0 * np.hstack([labels, domains]) - 1.0 + 0.4 * random.randn(256, 2)
    return points.astype(np.float32), labels, domains


def main():
    points, labels, domains = samples()
    inputs = tf.placeholder(tf.float32, [None, 2])
    label_logits, domain_logits = model(inputs)
    loss = tf.reduce_mean(
        tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=label_logits)
        + tf.nn.sigmoid_cross_entropy_with_logits(labels=domains, logits=domain_logits)
    )
    train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(60):
            sess.run(train, {inputs: points})
        label_scores, domain_scores = sess.run([label_logits, domain_logits], {inputs: points})
    print("label accuracy %.2f" % np.mean((label_scores > 0) == labels))
    print("domain accuracy %.2f" % np.mean((domain_scores > 0) == domains))


if __name__ == "__main__":
    main()
