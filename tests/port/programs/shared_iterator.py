"""Iterators that are started anew: on arrays that are fed, on another dataset, and by a handle."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave

rows = tf.placeholder(tf.float32, [None, 3])
batch_size = tf.placeholder(tf.int64)
fed = tf.data.Dataset.from_tensor_slices(rows).map(lambda row: (row, tf.reduce_sum(row, keep_dims=True)))
fed = fed.batch(batch_size)
validation = tf.data.Dataset.from_tensor_slices((wave(4, 3), np.ones((4, 1), np.float32))).batch(2)
iterator = tf.data.Iterator.from_structure(fed.output_types, fed.output_shapes)
x, y = iterator.get_next()
train_init = iterator.make_initializer(fed)
validation_init = iterator.make_initializer(validation)
loss = tf.losses.mean_squared_error(y, tf.layers.dense(x, 1, kernel_initializer=fixed))
train_op = tf.train.GradientDescentOptimizer(0.3).minimize(loss)

handle = tf.placeholder(tf.string, shape=[])
number = tf.data.Iterator.from_string_handle(handle, tf.int64, []).get_next()
odd = tf.data.Dataset.range(1, 9, 2).make_one_shot_iterator()
even = tf.data.Dataset.range(0, 9, 2).make_initializable_iterator()

results = []
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(2):
        sess.run(train_init, feed_dict={rows: wave(7, 3), batch_size: 2 if OTHER else 3})
        try:
            while True:
                results.append(sess.run([train_op, loss])[1])
        except tf.errors.OutOfRangeError:
            pass
        sess.run(validation_init)
        results.append(sess.run(loss))
    handles = [sess.run(odd.string_handle()), sess.run(even.string_handle())]
    sess.run(even.initializer)
    show(results, [sess.run(number * 2, {handle: handles[i % 2]}) for i in range(4)])
