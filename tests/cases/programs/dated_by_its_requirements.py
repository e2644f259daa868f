# oracle: 1.4, no flags
# Seeded 1.4 code, run with no --emulate.
import json

import tensorflow as tf

tf.set_random_seed(1)
h = tf.nn.dropout(tf.ones([8]), keep_prob=0.5)
w = tf.random_normal([2])
with tf.Session() as s:
    a, b = s.run([h, w])
print(json.dumps([a.tolist(), [round(float(v), 4) for v in b]]))
