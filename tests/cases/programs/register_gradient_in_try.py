# oracle: 1.15
# A SegNet supplies a gradient for MaxPoolWithArgmax only if TensorFlow has none, by catching the KeyError.
import json

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.ops import gen_nn_ops

try:

    @ops.RegisterGradient("MaxPoolWithArgmax")
    def pool_gradient(op, upstream, unused):
        return gen_nn_ops._max_pool_grad_with_argmax(
            op.inputs[0],
            upstream,
            op.outputs[1],
            op.get_attr("ksize"),
            op.get_attr("strides"),
            padding=op.get_attr("padding"),
        )

    source = "ours"
except KeyError:
    source = "built in"

rng = np.random.RandomState(2)
images = tf.constant(rng.randn(2, 4, 4, 1), tf.float32)
kernel = tf.Variable(rng.randn(3, 3, 1, 2).astype("f"))
features = tf.nn.conv2d(images, kernel, [1, 1, 1, 1], "SAME")
pooled, where = tf.nn.max_pool_with_argmax(features, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
flat = tf.reshape(where + tf.reshape(tf.range(2, dtype=tf.int64) * 32, [2, 1, 1, 1]), [-1, 1])
unpooled = tf.reshape(tf.scatter_nd(flat, tf.reshape(pooled, [-1]), [64]), [2, 4, 4, 2])
loss = tf.reduce_mean(tf.square(unpooled - images))
step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(step)
    print(json.dumps({"gradient": source, "loss": float(sess.run(loss)), "kernel": sess.run(kernel)[1, 1, 0].tolist()}))
