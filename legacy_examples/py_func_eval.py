"""A gradient function that calls .eval(), here inside an optimizer and before anything is fed.

TensorFlow 1.4 allowed it only for values that existed while the graph was built, and 1.15 hangs.
"""

import numpy as np
import tensorflow as tf


@tf.RegisterGradient("TanhByEval")
def tanh_gradient(op, upstream):
    return tf.convert_to_tensor((1.0 - op.outputs[0].eval() ** 2) * upstream.eval())


def model(x):
    with tf.get_default_graph().gradient_override_map({"PyFunc": "TanhByEval"}):
        return tf.py_func(np.tanh, [x], tf.float32)


def main():
    x = tf.placeholder(tf.float32, [None])
    gain = tf.Variable(0.1)
    loss = tf.reduce_mean(tf.square(model(gain * x) - tf.tanh(0.8 * x)))
    train = tf.train.GradientDescentOptimizer(1.0).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(30):
            sess.run(train, {x: [-1.0, 0.5, 1.5]})
        print("gain %.3f" % sess.run(gain))


if __name__ == "__main__":
    main()
