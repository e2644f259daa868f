"""No training: variables that update each other, a loop with a TensorArray, a condition and a scan."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave


def laplace(x):
    kernel = tf.constant(np.reshape([[0.5, 1.0, 0.5], [1.0, -6.0, 1.0], [0.5, 1.0, 0.5]], [3, 3, 1, 1]), dtype=1)
    return tf.nn.depthwise_conv2d(x[None, :, :, None], kernel, [1, 1, 1, 1], padding="SAME")[0, :, :, 0]


eps = tf.placeholder(tf.float32, shape=())
U = tf.Variable(wave(4, 4))
Ut = tf.Variable(tf.zeros([4, 4]))
U_ = U + eps * Ut
Ut_ = Ut + eps * laplace(U)
with tf.control_dependencies([U_, Ut_]):
    step = tf.group(U.assign(U_), Ut.assign(Ut_))


def body(i, total, kept):
    total = tf.cond(total > 0, lambda: total - U[i, 0], lambda: total + tf.reduce_max(U[i]))
    return i + 1, total, kept.write(i, total)


array = tf.TensorArray(tf.float32, size=0, dynamic_size=True)
_, total, array = tf.while_loop(lambda i, *_: i < (3 if OTHER else 4), body, [0, 0.0, array])
sums = tf.scan(lambda a, x: a + x, array.stack())
with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for _ in range(5):
        step.run({eps: 0.1})
    first = U.eval()
    U.load(wave(4, 4) * 2, sess)
    sess.run(tf.assign(Ut, np.ones((4, 4), np.float32)))
    step.run({eps: 0.1})
    show(first, sess.run(sums), total.eval(), sess.run(tf.reduce_sum(tf.constant([1.0, 2.0]) * 3)))
