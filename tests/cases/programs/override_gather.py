# oracle: 1.4
# An override of "Gather" rescales embedding gradients; it returns one gradient for each of two inputs.
import json

import tensorflow as tf


@tf.RegisterGradient("MeanGather")
def mean_gather(op, upstream):
    table, ids = op.inputs
    rows = tf.shape(table)[0]
    hits = tf.unsorted_segment_sum(tf.ones_like(upstream), ids, rows)
    return tf.unsorted_segment_sum(upstream, ids, rows) / tf.maximum(hits, 1.0), None


table = tf.constant([[1.0], [2.0], [3.0]])
with tf.get_default_graph().gradient_override_map({"Gather": "MeanGather"}):
    picked = tf.gather(table, [0, 0, 0, 2])
grad = tf.convert_to_tensor(tf.gradients(tf.square(picked), table)[0])
with tf.Session() as sess:
    print(json.dumps({"grad": sess.run(grad).tolist()}))
