# oracle: 1.15
# With only a graph-level seed, each random op takes its own seed from its position in the graph.
import json

import tensorflow as tf

tf.set_random_seed(11)
x = tf.placeholder(tf.float32, [None, 2])
first = tf.Variable(tf.truncated_normal([2, 2], stddev=0.1))
second = tf.get_variable("second", [2, 1])
noise = tf.random_uniform([2])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(
        json.dumps({"first": first.eval().tolist(), "second": second.eval().tolist(), "noise": noise.eval().tolist()})
    )
