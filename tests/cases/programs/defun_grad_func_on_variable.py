# oracle: 1.15
# Defun with grad_func takes a ref variable directly (no tf.identity) and trains by the custom gradient.
import json

import tensorflow as tf
from tensorflow.python.framework import function


@function.Defun(tf.float32, tf.float32)
def snap_back(w, upstream):
    return upstream * (1.0 - tf.square(tf.tanh(w)))


@function.Defun(tf.float32, grad_func=snap_back)
def snap(w):
    return tf.sign(w)


w = tf.Variable([0.3, -1.2, 0.7])
loss = tf.reduce_sum(tf.square(snap(w) - [-1.0, 1.0, 1.0]))
step = tf.train.GradientDescentOptimizer(0.2).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(step)
    print(json.dumps({"w": sess.run(w).tolist(), "loss": float(sess.run(loss))}))
