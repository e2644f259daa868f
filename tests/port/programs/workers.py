"""Local copies of a network push their gradients to a global one, with a normal distribution as the policy."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


class ACNet(object):
    def __init__(self, scope, global_net=None):
        with tf.variable_scope(scope):
            self.s = tf.placeholder(tf.float32, [None, 3], "S")
            mu, sigma, self.params = self._build_net(scope)
            if global_net is not None:
                self.a = tf.placeholder(tf.float32, [None, 1], "A")
                policy = tf.distributions.Normal(mu, sigma + 0.1)
                self.loss = -tf.reduce_mean(policy.log_prob(self.a) + 0.01 * policy.entropy())
                self.grads = tf.gradients(self.loss, self.params)
                with tf.name_scope("sync"):
                    self.pull_op = [local.assign(shared) for local, shared in zip(self.params, global_net.params)]
                    self.update_op = OPT.apply_gradients(zip(self.grads, global_net.params))

    def _build_net(self, scope):
        hidden = tf.layers.dense(self.s, 4, tf.nn.relu6, kernel_initializer=fixed, name="la")
        mu = tf.layers.dense(hidden, 1, tf.nn.tanh, kernel_initializer=fixed, name="mu")
        sigma = tf.layers.dense(hidden, 1, tf.nn.softplus, kernel_initializer=fixed, name="sigma")
        return mu, sigma, tf.get_collection(tf.GraphKeys.TRAINABLE_VARIABLES, scope=scope)

    def update_global(self, feed_dict):
        return SESS.run([self.loss, self.update_op], feed_dict)[0]

    def pull_global(self):
        SESS.run(self.pull_op)


class Worker(object):
    def __init__(self, name, global_net):
        self.net = ACNet(name, global_net)

    def work(self):
        self.net.pull_global()
        return self.net.update_global({self.net.s: wave(4, 3), self.net.a: np.ones((4, 1))})


if __name__ == "__main__":
    SESS = tf.Session()
    with tf.device("/cpu:0"):
        OPT = tf.train.RMSPropOptimizer(0.1, name="RMSPropA")
        GLOBAL = ACNet("Global_Net")
        workers = []
        for i in range(3 if OTHER else 2):
            workers.append(Worker("W_%i" % i, GLOBAL))
    SESS.run(tf.global_variables_initializer())
    show([worker.work() for _ in range(2) for worker in workers])
