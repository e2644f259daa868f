# oracle: 1.4
# A two-output Defun with one output unused, differentiated twice through python_grad_func.
import json

import tensorflow as tf
from tensorflow.python.framework import function


def backward(op, d_sum, d_product):
    a, b = op.inputs
    return d_sum * a * a + d_product * b, d_sum + d_product * a


@function.Defun(tf.float32, tf.float32, python_grad_func=backward)
def sum_and_product(a, b):
    return a + b, a * b


a, b = tf.constant([1.0, 2.0]), tf.constant([0.5, -1.0])
total, _ = sum_and_product(a, b)
first = tf.gradients(tf.square(total), a)[0]
second = tf.gradients(first, a)[0]
with tf.Session() as sess:
    print(json.dumps({"first": first.eval().tolist(), "second": second.eval().tolist()}))
