# oracle: 0.12
# Defun with python_grad_func behind the tf.identity workaround, with 0.12 op names in body and gradient.
import json

import tensorflow as tf
from tensorflow.python.framework import function


def halved_slope(op, upstream):
    return tf.mul(upstream, op.inputs[0])


@function.Defun(tf.float32, python_grad_func=halved_slope)
def parabola(v):
    return tf.sub(tf.mul(v, v), 1.0)


v = tf.Variable([1.5, -2.0, 0.25])
through = tf.identity(v)
out = parabola(through)
grads = tf.gradients(out, [through, v])
sess = tf.Session()
sess.run(tf.initialize_all_variables())
y, at_identity, at_variable = sess.run([out] + grads)
print(json.dumps({"y": y.tolist(), "at_identity": at_identity.tolist(), "at_variable": at_variable.tolist()}))
