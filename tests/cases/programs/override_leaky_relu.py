# oracle: 1.4
# Guided backpropagation through tf.nn.leaky_relu overrides "Maximum", the op it was made of.
import json

import tensorflow as tf


@tf.RegisterGradient("GuidedMaximum")
def guided(op, upstream):
    kept = tf.nn.relu(upstream) * tf.to_float(op.outputs[0] > 0)
    return tf.zeros_like(kept), kept


x = tf.constant([-1.0, 2.0, 3.0])
with tf.get_default_graph().gradient_override_map({"Maximum": "GuidedMaximum"}):
    y = tf.nn.leaky_relu(x)
with tf.Session() as sess:
    print(json.dumps({"saliency": tf.gradients(y * [1.0, -1.0, 2.0], x)[0].eval().tolist()}))
