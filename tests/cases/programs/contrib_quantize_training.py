# oracle: 1.15
# Quantization-aware training: contrib.quantize rewrites the graph before the optimizer is added.
import json

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(15)
x = tf.placeholder(tf.float32, [8, 5, 5, 1])
net = tf.layers.conv2d(
    x, 3, 3, activation=tf.nn.relu6, kernel_initializer=tf.constant_initializer(rng.randn(3, 3, 1, 3))
)
logits = tf.layers.dense(tf.layers.flatten(net), 2, kernel_initializer=tf.constant_initializer(0.2 * rng.randn(27, 2)))
loss = tf.losses.sparse_softmax_cross_entropy([0, 1] * 4, logits)
tf.contrib.quantize.create_training_graph(input_graph=tf.get_default_graph(), quant_delay=0)
step = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
data = rng.randn(8, 5, 5, 1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = [float(sess.run([loss, step], {x: data})[0]) for _ in range(3)]
fake = sum(op.type == "FakeQuantWithMinMaxVars" for op in tf.get_default_graph().get_operations())
print(json.dumps({"losses": losses, "fake_quant_ops": fake}))
