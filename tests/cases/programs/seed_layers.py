# oracle: 1.15
# Default initialisers and dropout of tf.layers under a graph-level seed.
import json

import tensorflow as tf

tf.set_random_seed(2)
x = tf.constant([[1.0, -1.0, 0.5]])
hidden = tf.layers.dense(x, 4, tf.tanh)
y = tf.layers.dense(tf.layers.dropout(hidden, 0.5, training=True), 2)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(json.dumps({"hidden": hidden.eval().tolist(), "y": y.eval().tolist()}))
