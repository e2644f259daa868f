"""A Defun whose gradient is another Defun: a hard step that is trained as if it were a sigmoid."""

import tensorflow as tf


@tf.function.Defun(tf.float32, tf.float32)
def step_gradient(x, upstream):
    soft = tf.sigmoid(x)
    return upstream * soft * (1.0 - soft)


@tf.function.Defun(tf.float32, grad_func=step_gradient)
def step(x):
    return tf.to_float(x > 0.0)


def model(x):
    return step(x)


def main():
    x = tf.Variable([-2.0, 0.5, 3.0])
    y = model(x)
    (gradient,) = tf.gradients(y, [x])
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print("value", sess.run(y), "gradient", sess.run(gradient))


if __name__ == "__main__":
    main()
