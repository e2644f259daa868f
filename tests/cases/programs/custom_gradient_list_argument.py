# oracle: 1.15
# custom_gradient turns a Python list argument into one tensor before the function sees it.
import json

import tensorflow as tf


@tf.custom_gradient
def weigh(x, weights):
    doubled = weights * 2
    return x * tf.reduce_max(doubled), lambda upstream: (upstream * tf.reduce_mean(doubled), None)


x = tf.constant([1.0, -1.0])
y = weigh(x, [0.5, 1.5])
with tf.Session() as sess:
    print(json.dumps({"y": sess.run(y).tolist()}))
