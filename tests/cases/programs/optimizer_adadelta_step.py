# oracle: 1.4
# Adadelta updates its step accumulator before it moves the variable.
import json

import tensorflow as tf

w = tf.Variable([1.0, -0.5])
step = tf.train.AdadeltaOptimizer(1.0, epsilon=1e-2).minimize(tf.reduce_sum(tf.square(w)))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(step)
    print(json.dumps({"w": sess.run(w).tolist()}))
