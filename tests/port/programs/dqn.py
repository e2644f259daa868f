"""Two instances of one network class, named collections, and ops that are made by a helper."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


class Qnetwork:
    def __init__(self, scope, dueling):
        self.scope = scope
        with tf.variable_scope(scope):
            self._build_model(dueling)

    def _build_model(self, dueling):
        self.X = tf.placeholder(shape=[None, 4], dtype=tf.float32, name="X")
        self.y = tf.placeholder(shape=[None], dtype=tf.float32, name="y")
        self.actions = tf.placeholder(shape=[None], dtype=tf.int32, name="actions")
        names = [self.scope + "_params", tf.GraphKeys.GLOBAL_VARIABLES]
        w = tf.get_variable("w", [4, 6], initializer=fixed, collections=names)
        hidden = tf.nn.relu(tf.matmul(self.X, w))
        if dueling:
            value = tf.contrib.layers.fully_connected(hidden, 1, None, weights_initializer=fixed)
            advantage = tf.contrib.layers.fully_connected(hidden, 3, None, weights_initializer=fixed)
            self.q = value + advantage - tf.reduce_mean(advantage, axis=1, keep_dims=True)
        else:
            self.q = tf.contrib.layers.fully_connected(hidden, 3, activation_fn=None, weights_initializer=fixed)
        taken = tf.reduce_sum(self.q * tf.one_hot(self.actions, 3), reduction_indices=1)
        self.loss = tf.reduce_mean(tf.squared_difference(self.y, taken))
        self.optimizer = tf.train.RMSPropOptimizer(0.05, 0.99, 0.0, 1e-6)
        self.train_op = self.optimizer.minimize(self.loss, global_step=tf.train.get_global_step())
        self.summaries = tf.summary.merge([tf.summary.scalar("loss", self.loss), tf.summary.histogram("q", self.q)])

    def predict(self, sess, s):
        return sess.run(self.q, {self.X: s})

    def update(self, sess, s, a, y):
        feed_dict = {self.X: s, self.y: y, self.actions: a}
        summaries, _, loss = sess.run([self.summaries, self.train_op, self.loss], feed_dict)
        return loss


def copy_model_parameters(sess, source, target):
    from_params = [t for t in tf.trainable_variables() if t.name.startswith(source.scope)]
    from_params = sorted(from_params, key=lambda v: v.name)
    to_params = sorted([t for t in tf.trainable_variables() if t.name.startswith(target.scope)], key=lambda v: v.name)
    update_ops = []
    for from_variable, to_variable in zip(from_params, to_params):
        op = to_variable.assign(from_variable)
        update_ops.append(op)
    sess.run(update_ops)


def run_all(op_holder, sess):
    for op in op_holder:
        sess.run(op)


tf.reset_default_graph()
global_step = tf.Variable(0, name="global_step", trainable=False)
main = Qnetwork("main", OTHER)
target = Qnetwork("target", OTHER)
shrink = [v.assign(v.value() * 0.9) for v in tf.get_collection("target_params")]
rng = np.random.RandomState(1)
losses = []
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(7):
        if step % 3 == 2:
            copy_model_parameters(sess, main, target)
        run_all(shrink, sess)
        s, s2 = rng.randn(2, 5, 4)
        losses.append(main.update(sess, s, rng.randint(3, size=5), 1 + 0.9 * target.predict(sess, s2).max(1)))
    show(losses, sess.run(global_step), main.predict(sess, s))
