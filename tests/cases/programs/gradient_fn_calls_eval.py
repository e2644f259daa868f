# oracle: 1.4
# A py_func gradient evaluates tensors in the default session while tf.gradients is running.
import json

import numpy as np
import tensorflow as tf


@tf.RegisterGradient("CubeByEval")
def cube_by_eval(op, upstream):
    return tf.constant(3 * op.inputs[0].eval() ** 2 * upstream.eval())


with tf.Session() as sess:
    x = tf.constant([1.0, -2.0, 0.5])
    with sess.graph.gradient_override_map({"PyFunc": "CubeByEval"}):
        y = tf.py_func(lambda v: np.power(v, 3), [x], tf.float32)
    print(json.dumps({"y": y.eval().tolist(), "grad": tf.gradients(y, x)[0].eval().tolist()}))
