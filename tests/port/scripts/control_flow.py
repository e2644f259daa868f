"""cond, while_loop, scan, map_fn, a cell of its own, and an update written by hand."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)


class LeakyCell(tf.nn.rnn_cell.RNNCell):
    state_size = output_size = 3

    def __call__(self, x, state, scope=None):
        kernel = tf.get_variable("kernel", [6, 3])
        state = 0.5 * state + tf.tanh(tf.matmul(tf.concat([x, state], 1), kernel))
        return state, state


x = tf.placeholder(tf.float32, [2, 4, 3])
repeats = tf.placeholder(tf.int32, [])
w = tf.get_variable("w", [3, 3])

(forward, backward), _ = tf.nn.bidirectional_dynamic_rnn(LeakyCell(), tf.nn.rnn_cell.BasicRNNCell(3), x, dtype="float")
steps = tf.transpose(forward + backward, [1, 0, 2])
running = tf.scan(lambda total, item: tf.tanh(tf.matmul(total, w) + item), steps, tf.zeros([2, 3]))
peaks = tf.map_fn(lambda item: tf.reduce_max(item, 0), running)


def body(i, h, history):
    h = tf.sin(tf.matmul(h, w))
    return i + 1, h, history.write(i, h)


_, h, history = tf.while_loop(lambda i, *_: i < repeats, body, [0, peaks, tf.TensorArray(tf.float32, repeats)])
scaled = tf.cond(repeats > 2, lambda: h * 2, lambda: tf.where(h[:, 0] > 0, h, -h))
loss = tf.reduce_sum(scaled**2) + tf.reduce_mean(history.stack())

variables = tf.trainable_variables()
update = tf.group(*[tf.assign_sub(v, 0.1 * g) for v, g in zip(variables, tf.gradients(loss, variables))])

random = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for count in (2, 3, 1):
        sess.run(update, {x: random.randn(2, 4, 3), repeats: count})
