# oracle: 1.15
# A py_func gradient multiplies a float32 array by a NumPy float64 scalar and must stay float32.
import json

import numpy as np
import tensorflow as tf


def slope(v, upstream):
    return upstream * np.log(2.0) * np.exp2(v)


@tf.RegisterGradient("Exp2Slope")
def exp2_slope(op, upstream):
    return tf.py_func(slope, [op.inputs[0], upstream], tf.float32)


x = tf.constant([0.0, 1.0, 3.0])
with tf.get_default_graph().gradient_override_map({"PyFunc": "Exp2Slope"}):
    y = tf.py_func(lambda v: np.exp2(v), [x], tf.float32)
with tf.Session() as sess:
    print(json.dumps({"y": y.eval().tolist(), "grad": tf.gradients(y, x)[0].eval().tolist()}))
