# oracle: 1.4
# Guided backpropagation built on the private gen_nn_ops._relu_grad.
import json

import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.ops import gen_nn_ops


@ops.RegisterGradient("PositiveEvidence")
def positive_evidence(op, upstream):
    return gen_nn_ops._relu_grad(tf.nn.relu(upstream), op.outputs[0])


x = tf.constant([-1.0, 2.0, 3.0])
with tf.get_default_graph().gradient_override_map({"Relu": "PositiveEvidence"}):
    y = tf.nn.relu(x)
with tf.Session() as sess:
    print(json.dumps({"saliency": tf.gradients(y * [1.0, -1.0, 2.0], x)[0].eval().tolist()}))
