# oracle: 1.15
# A Defun with no gradient function is differentiated op by op; its body calls tf.add and tf.norm.
import json

import tensorflow as tf
from tensorflow.python.framework import function


@function.Defun(tf.float32, tf.float32)
def length_of_sum(a, b):
    return tf.norm(tf.add(a, b))


a, b = tf.constant([1.0, 3.0]), tf.constant([2.0, 1.0])
length = length_of_sum(a, b)
grad = tf.gradients(length, a)[0]
with tf.Session() as sess:
    print(json.dumps({"length": float(sess.run(length)), "grad": sess.run(grad).tolist()}))
