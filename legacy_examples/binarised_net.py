"""A net whose weights and activations are all +1 or -1, trained with the straight-through estimator."""

import numpy as np
import tensorflow as tf


@tf.RegisterGradient("StraightThrough")
def straight_through(op, upstream):
    return upstream * tf.to_float(tf.abs(op.inputs[0]) <= 1.0)


def binarise(x):
    with tf.get_default_graph().gradient_override_map({"Sign": "StraightThrough"}):
        return tf.sign(x)


def model(bits):
    first = tf.Variable(initial(9, 15), name="first")
    second = tf.Variable(initial(15, 1), name="second")
    hidden = binarise(tf.matmul(bits, binarise(first)) / 4.0)
    return tf.matmul(hidden, binarise(second)) / 4.0


def samples():
    """Vectors of nine signs, labelled by the majority of the first five."""
    bits = np.random.RandomState(0).choice([-1.0, 1.0], (256, 9)).astype(np.float32)
    return bits, np.sign(bits[:, :5].sum(1, keepdims=True))


def initial(*shape):
    return np.random.RandomState(sum(shape)).uniform(-0.5, 0.5, shape).astype(np.float32)


def main():
    bits, labels = samples()
    inputs = tf.placeholder(tf.float32, [None, 9])
    scores = model(inputs)
    loss = tf.reduce_mean(tf.nn.softplus(-labels * scores))
    train = tf.train.GradientDescentOptimizer(1.0).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print("accuracy before %.2f" % np.mean(np.sign(sess.run(scores, {inputs: bits})) == labels))
        for _ in range(60):
            sess.run(train, {inputs: bits})
        print("accuracy after %.2f" % np.mean(np.sign(sess.run(scores, {inputs: bits})) == labels))


if __name__ == "__main__":
    main()
