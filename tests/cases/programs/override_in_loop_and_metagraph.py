# oracle: 1.15
# An override holds inside while_loop and cond, and survives export and import of the metagraph.
import json

import tensorflow as tf


@tf.RegisterGradient("HalfThrough")
def half_through(op, upstream):
    return 0.5 * upstream


x = tf.placeholder(tf.float32, [2], name="x")
with tf.get_default_graph().gradient_override_map({"Round": "HalfThrough"}):
    _, y = tf.while_loop(lambda i, a: i < 2, lambda i, a: (i + 1, tf.round(a * x)), [0, x])
    tf.identity(tf.cond(y[0] > 0, lambda: tf.round(y), lambda: y), name="y")
saved = tf.train.export_meta_graph()
with tf.Graph().as_default() as graph, tf.Session() as sess:
    tf.train.import_meta_graph(saved)
    x, y = graph.get_tensor_by_name("x:0"), graph.get_tensor_by_name("y:0")
    value, grad = sess.run([y, tf.gradients(y, x)[0]], {x: [1.8, -2.2]})
print(json.dumps({"y": value.tolist(), "grad": grad.tolist()}))
