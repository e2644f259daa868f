# oracle: 1.15
# A Defun with no gradient function is differentiated op by op; its body calls tf.einsum.
import json

import tensorflow as tf
from tensorflow.python.framework import function


@function.Defun(tf.float32, tf.float32)
def project(rows, basis):
    rows.set_shape([2, 2])
    basis.set_shape([2, 2])
    return tf.tanh(tf.einsum("ij,jk->ik", rows, basis))


rows = tf.constant([[0.1, 0.2], [0.3, -0.4]])
basis = tf.constant([[1.0, -1.0], [0.5, 2.0]])
grad = tf.gradients(project(rows, basis), basis)[0]
with tf.Session() as sess:
    print(json.dumps({"grad": sess.run(grad).tolist()}))
