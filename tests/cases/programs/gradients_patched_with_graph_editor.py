# oracle: 1.15
# Home-made gradient checkpointing with graph_editor, put in the place of tf.gradients so that optimizers pick it up.
import json

import numpy as np
import tensorflow as tf
import tensorflow.contrib.graph_editor as ge
from tensorflow.python.ops import gradients as gradients_module

stock_gradients = gradients_module.gradients
calls = []


@tf.RegisterGradient("PassSign")
def pass_sign(op, upstream):
    return upstream


def frugal_gradients(ys, xs, grad_ys=None, **kwargs):
    cut = tf.get_collection("cut")[0]
    upstream = stock_gradients(ys, [cut] + list(xs), grad_ys, stop_gradients=[cut])
    forward = set(ge.get_forward_walk_ops([x.op for x in xs], inclusive=False))
    segment = [op for op in ge.get_backward_walk_ops([cut.op]) if op in forward and not op.name.endswith("/read")]
    _, info = ge.copy_with_input_replacements(ge.sgv(segment), {})
    for old, new in info._transformed_ops.items():
        new._set_device(old.node_def.device)
    for old in segment:
        ge.add_control_inputs(info.transformed(old), [upstream[0].op])
    calls.append(len(segment))
    early = stock_gradients(info.transformed(cut), xs, upstream[0])
    return tf.tuple([a if b is None else b for a, b in zip(upstream[1:], early)])


tf.__dict__["gradients"] = frugal_gradients
gradients_module.__dict__["gradients"] = frugal_gradients

rng = np.random.RandomState(5)
x = tf.placeholder(tf.float32, [None, 3])
first, second, third = [tf.Variable(rng.randn(*s).astype("f")) for s in [(3, 4), (4, 4), (4, 1)]]
with tf.get_default_graph().gradient_override_map({"Sign": "PassSign"}):
    hidden = tf.tanh(tf.matmul(tf.tanh(tf.matmul(x, first)), tf.sign(second)))
tf.add_to_collection("cut", hidden)
loss = tf.reduce_mean(tf.square(tf.matmul(hidden, third) - 1.0))
step = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
data = rng.randn(6, 3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(step, {x: data})
    print(
        json.dumps(
            {"recomputed": calls, "loss": float(sess.run(loss, {x: data})), "second": sess.run(second)[0].tolist()}
        )
    )
