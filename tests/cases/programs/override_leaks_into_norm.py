# oracle: 1.15
# An override of "Maximum" meant for one hinge must not reach tf.norm, which held no Maximum op.
import json

import tensorflow as tf


@tf.RegisterGradient("SoftHinge")
def soft_hinge(op, upstream):
    return upstream * tf.sigmoid(op.inputs[0] - op.inputs[1]), None


x = tf.constant([0.3, -0.2, 0.4])
with tf.get_default_graph().gradient_override_map({"Maximum": "SoftHinge"}):
    length = tf.norm(tf.maximum(x, 0.0))
with tf.Session() as sess:
    print(json.dumps({"length": float(length.eval()), "grad": tf.gradients(length, x)[0].eval().tolist()}))
