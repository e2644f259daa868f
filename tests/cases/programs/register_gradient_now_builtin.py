# oracle: 1.15
# A program supplies the gradient of RandomShuffle, a name that was free and is now taken by TensorFlow.
import json

import tensorflow as tf


@tf.RegisterGradient("RandomShuffle")
def spread_evenly(op, upstream):
    return tf.ones_like(upstream) * tf.reduce_mean(upstream)


x = tf.constant([1.0, 2.0, 6.0])
grad = tf.gradients(tf.square(tf.random_shuffle(x, seed=3)), x)[0]
try:
    tf.RegisterGradient("RandomShuffle")(spread_evenly)
    second_time = "accepted"
except KeyError:
    second_time = "KeyError"
with tf.Session() as sess:
    print(json.dumps({"grad": sess.run(grad).tolist(), "second_time": second_time}))
