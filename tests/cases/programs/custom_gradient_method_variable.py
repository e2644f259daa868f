# oracle: 1.15
# custom_gradient on a bound method that uses a resource variable and returns a gradient for it.
import json

import tensorflow as tf


class Gate(object):
    def __init__(self):
        self.level = tf.get_variable("level", initializer=0.5, use_resource=True)
        self.apply = tf.custom_gradient(self._apply)

    def _apply(self, x):
        def backward(upstream, variables=None):
            return upstream, [-tf.reduce_sum(upstream) for _ in variables]

        return tf.nn.relu(x - self.level), backward


gate = Gate()
x = tf.constant([0.0, 1.0, 2.0])
grads = tf.gradients(tf.square(gate.apply(x)), [x, gate.level])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    dx, dlevel = sess.run(grads)
print(json.dumps({"dx": dx.tolist(), "dlevel": float(dlevel)}))
