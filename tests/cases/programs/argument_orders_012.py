# oracle: 0.12
# Axis-first concat and split, pack, select, and cross entropy with logits first.
import json

import tensorflow as tf

scores = tf.constant([[2.0, 0.5, -1.0, 0.0]])
left, right = tf.split(1, 2, scores)
swapped = tf.concat(1, [right, left])
loss = tf.nn.softmax_cross_entropy_with_logits(swapped, tf.constant([[0.0, 0.0, 1.0, 0.0]]))
larger = tf.select(left > right, left, tf.neg(right))
sess = tf.Session()
print(json.dumps({"loss": sess.run(loss).tolist(), "packed": sess.run(tf.pack([larger, right])).tolist()}))
