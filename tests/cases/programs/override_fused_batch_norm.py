# oracle: 1.4
# An override of "FusedBatchNorm" takes five upstream gradients, one for each output of that op.
import json

import tensorflow as tf


@tf.RegisterGradient("SkipNorm")
def skip_norm(op, upstream, d_mean, d_variance, d_spare_1, d_spare_2):
    return upstream, None, None, None, None


x = tf.constant([1.0, 2.0, 4.0, 8.0], shape=[1, 2, 2, 1])
with tf.get_default_graph().gradient_override_map({"FusedBatchNorm": "SkipNorm"}):
    y, _, _ = tf.nn.fused_batch_norm(x, tf.ones([1]), tf.zeros([1]))
with tf.Session() as sess:
    print(json.dumps({"grad": sess.run(tf.gradients(y * x, x))[0].ravel().tolist()}))
