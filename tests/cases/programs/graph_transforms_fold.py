# oracle: 1.15
# Prepare a checkpoint for deployment with freeze_graph, optimize_for_inference and TransformGraph.
import json

import numpy as np
import tensorflow as tf
from tensorflow.python.tools import freeze_graph, optimize_for_inference_lib
from tensorflow.tools.graph_transforms import TransformGraph

tf.set_random_seed(12)
x = tf.placeholder(tf.float32, [1, 5, 5, 2], name="input")
net = tf.layers.batch_normalization(
    tf.layers.conv2d(x, 3, 3, use_bias=False), moving_mean_initializer=tf.constant_initializer(0.2)
)
tf.reduce_mean(tf.nn.relu(net), [1, 2], name="output")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.Saver().save(sess, "./model.ckpt")
    tf.train.write_graph(sess.graph_def, ".", "model.pbtxt")
tf.reset_default_graph()
freeze_graph.freeze_graph(
    "model.pbtxt", "", False, "./model.ckpt", "output", "save/restore_all", "save/Const:0", "frozen.pb", True, ""
)
frozen = tf.GraphDef.FromString(open("frozen.pb", "rb").read())
lean = optimize_for_inference_lib.optimize_for_inference(frozen, ["input"], ["output"], tf.float32.as_datatype_enum)
small = TransformGraph(
    frozen,
    ["input"],
    ["output"],
    [
        "remove_nodes(op=Identity)",
        "fold_constants(ignore_errors=true)",
        "fold_batch_norms",
        "fold_old_batch_norms",
        "sort_by_execution_order",
    ],
)
answer = {}
for name, graph_def in [("frozen", frozen), ("lean", lean), ("small", small)]:
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.import_graph_def(graph_def, name="")
        answer[name] = sess.run("output:0", {"input:0": np.random.RandomState(0).randn(1, 5, 5, 2)})[0].tolist()
print(json.dumps(answer))
