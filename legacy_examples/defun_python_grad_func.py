"""A Defun with keyword types and a Python gradient: a square root whose slope stays finite at zero."""

import tensorflow as tf
from tensorflow.python.framework import function


def safe_root_gradient(op, upstream):
    return upstream / (2.0 * op.outputs[0] + 0.1)


@function.Defun(x=tf.float32, python_grad_func=safe_root_gradient, shape_func=lambda op: [op.inputs[0].get_shape()])
def safe_root(x):
    return tf.sqrt(tf.abs(x))


def model(x):
    return safe_root(x)


def main():
    x = tf.Variable([0.0, 1.0, 4.0])
    # Passing a variable through tf.identity worked around an early bug. It is harmless, and no longer needed.
    y = model(tf.identity(x))
    (gradient,) = tf.gradients(y, [x])
    with tf.Session() as sess:
        sess.run(tf.initialize_all_variables())
        print("value", sess.run(y), "gradient", sess.run(gradient))


if __name__ == "__main__":
    main()
