# oracle: 1.15
# The gradient of dynamic_stitch also flows to entries that a later input overwrote.
import json

import tensorflow as tf

base, patch = tf.constant([1.0, 2.0, 3.0]), tf.constant([10.0])
merged = tf.dynamic_stitch([tf.range(3), tf.constant([1])], [base, patch])
with tf.Session() as sess:
    d_base, d_patch = sess.run(tf.gradients(tf.square(merged), [base, patch]))
print(json.dumps({"d_base": d_base.tolist(), "d_patch": d_patch.tolist()}))
