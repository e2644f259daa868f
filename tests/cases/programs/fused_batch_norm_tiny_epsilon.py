# oracle: 1.15
# fused_batch_norm raises an epsilon below 1.001e-5 to that floor.
import json

import tensorflow as tf

x = tf.constant([0.001, 0.002, 0.004, 0.008], shape=[1, 2, 2, 1])
y, _, _ = tf.nn.fused_batch_norm(x, tf.ones([1]), tf.zeros([1]), epsilon=1e-8)
with tf.Session() as sess:
    normalised = sess.run(y).ravel().tolist()
print(json.dumps({"y": normalised}))
