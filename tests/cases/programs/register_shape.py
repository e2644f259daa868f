# oracle: 1.15
# The usual preamble of a custom op: ops.RegisterShape beside ops.RegisterGradient.
import json

import tensorflow as tf
from tensorflow.python.framework import ops


@ops.RegisterShape("Tripled")
def tripled_shape(op):
    return [op.inputs[0].get_shape()]


@ops.RegisterGradient("Tripled")
def tripled_gradient(op, upstream):
    return [3.0 * upstream]


x = tf.constant([1.0, 2.0])
with tf.get_default_graph().gradient_override_map({"Identity": "Tripled"}):
    y = tf.identity(x)
with tf.Session() as sess:
    print(json.dumps({"grad": sess.run(tf.gradients(y, x))[0].tolist()}))
