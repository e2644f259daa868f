# oracle: 1.15
# Ref-variable reads, a queue runner and Dimension arithmetic behave as in 1.x.
import json

import tensorflow as tf

counter = tf.Variable(0)
with tf.control_dependencies([tf.assign_add(counter, 5)]):
    after = counter.read_value()
batch = tf.train.batch([tf.train.range_input_producer(4, shuffle=False).dequeue()], 3)
width = tf.placeholder(tf.float32, [None, 6]).get_shape()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coordinator)
    values = {"after": int(sess.run(after)), "batches": [sess.run(batch).tolist() for _ in range(2)]}
    coordinator.request_stop()
    coordinator.join(threads)
values.update(dtype=counter.dtype.name, half=(width[1] // 2).value, unknown=str(width[0] * 2))
print(json.dumps(values))
