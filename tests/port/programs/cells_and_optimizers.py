"""Each recurrent cell, and each optimizer with a gradient that is sparse."""

import tensorflow as tf
from common import OTHER, fixed, show

rnn = tf.contrib.rnn
words = tf.placeholder(tf.int32, [None, 3])
with tf.variable_scope("model", initializer=fixed):
    hidden = embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [5, 3]), words)
    cells = [
        rnn.LSTMCell(4, use_peepholes=True, num_proj=3, cell_clip=0.1),
        rnn.ResidualWrapper(rnn.GRUCell(3)),
        rnn.LSTMBlockCell(3, forget_bias=0.5),
        rnn.NASCell(3),
    ]
    hidden, _ = tf.nn.dynamic_rnn(rnn.MultiRNNCell(cells), hidden, dtype=tf.float32)
    both, _ = tf.nn.bidirectional_dynamic_rnn(rnn.GRUCell(2), rnn.BasicRNNCell(2), hidden, [3, 2], dtype=tf.float32)
loss = tf.reduce_sum(tf.square(tf.concat(both, 2) - 0.5))
norm = tf.nn.l2_loss(embedded - 1)
updates = [
    tf.train.AdamOptimizer(0.01).minimize(loss),
    tf.train.AdagradOptimizer(0.05).minimize(norm),
    tf.train.AdadeltaOptimizer(1.0).minimize(norm),
    tf.train.MomentumOptimizer(0.01, 0.9, use_nesterov=OTHER).minimize(norm),
    tf.train.RMSPropOptimizer(0.01, momentum=0.5, centered=OTHER).minimize(norm),
]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = []
    for step in range(2):
        feed = {words: [[0, 1, 1], [step + 2, 1, 2]]}
        losses.append(sess.run([loss, updates[0]], feed)[0])
        losses.append(sess.run([norm, updates[1]], feed)[0])
        losses.append(sess.run([norm, updates[2]], feed)[0])
        losses.append(sess.run([norm, updates[3]], feed)[0])
        losses.append(sess.run([norm, updates[4]], feed)[0])
    show(losses)
