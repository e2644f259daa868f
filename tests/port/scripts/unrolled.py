"""Time steps written as Python loops."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)
np.random.seed(0)

x = tf.placeholder(tf.float32, [4, 20, 3])
y = tf.placeholder(tf.float32, [4, 20])

cell = tf.contrib.rnn.BasicLSTMCell(5)
state = cell.zero_state(4, tf.float32)
outputs = []
for time in range(20):
    output, state = cell(x[:, time, :], state)
    outputs.append(output)

readout = tf.Variable(tf.random_normal([5, 1]))
logits = [tf.matmul(output, readout) for output in outputs]
prediction = tf.concat(logits, 1)
decay = 1e-3 * tf.add_n([tf.nn.l2_loss(v) for v in tf.trainable_variables()])
loss = tf.losses.mean_squared_error(y, prediction) + decay
train = tf.train.AdamOptimizer().minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(1000):
        sess.run(train, {x: np.random.randn(4, 20, 3), y: np.random.randn(4, 20)})
