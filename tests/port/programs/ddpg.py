"""An actor and a critic with target networks, collections by scope, and a gradient that is fed."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show

TAU = 0.3 if OTHER else 0.1


class Actor(object):
    def __init__(self, sess, replacement):
        self.sess = sess
        self.replacement = replacement
        self.counter = 0
        self.s = tf.placeholder(tf.float32, [None, 3], name="s")
        with tf.variable_scope("Actor"):
            self.a = self._build_net(self.s, scope="eval_net", trainable=True)
            self.a_ = self._build_net(self.s, scope="target_net", trainable=False)
        self.e_params = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="Actor/eval_net")
        self.t_params = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="Actor/target_net")
        if self.replacement == "hard":
            self.hard_replace = [tf.assign(t, e) for t, e in zip(self.t_params, self.e_params)]
        else:
            self.soft_replace = [tf.assign(t, (1 - TAU) * t + TAU * e) for t, e in zip(self.t_params, self.e_params)]
        self.action_gradient = tf.placeholder(tf.float32, [None, 2])
        grads = tf.gradients(ys=self.a, xs=self.e_params, grad_ys=-self.action_gradient, gate_gradients=True)
        self.train_op = tf.train.AdamOptimizer(0.02).apply_gradients(zip(grads, self.e_params))

    def _build_net(self, s, scope, trainable):
        with tf.variable_scope(scope):
            net = tf.layers.dense(s, 6, activation=tf.nn.relu, kernel_initializer=fixed, name="l1", trainable=trainable)
            with tf.variable_scope("a"):
                actions = tf.layers.dense(net, 2, tf.nn.tanh, kernel_initializer=fixed, name="a", trainable=trainable)
                return tf.multiply(actions, 2.0, name="scaled_a")

    def learn(self, s, gradient):
        self.sess.run(self.train_op, feed_dict={self.s: s, self.action_gradient: gradient})
        if self.replacement == "soft":
            self.sess.run(self.soft_replace)
        else:
            if self.counter % 2 == 0:
                self.sess.run(self.hard_replace)
            self.counter += 1

    def act(self, s):
        return self.sess.run(self.a, feed_dict={self.s: s})

    def act_slowly(self, s):
        return self.sess.run(self.a_, feed_dict={self.s: s})


class Critic(object):
    def __init__(self, sess, num_actor_vars):
        self.sess = sess
        self.inputs, self.action, self.out = self.create_network()
        self.params = tf.trainable_variables()[num_actor_vars:]
        self.target_inputs, self.target_action, self.target_out = self.create_network()
        self.target_params = tf.trainable_variables()[len(self.params) + num_actor_vars :]
        self.update_target = [
            self.target_params[i].assign(self.params[i] * TAU + self.target_params[i] * (1.0 - TAU))
            for i in range(len(self.target_params))
        ]
        self.predicted_q = tf.placeholder(tf.float32, [None, 1])
        self.loss = tf.losses.mean_squared_error(self.predicted_q, self.out)
        self.optimize = tf.train.AdamOptimizer(0.03).minimize(self.loss)
        self.action_grads = tf.gradients(self.out, self.action)

    def create_network(self):
        inputs = tf.placeholder(tf.float32, [None, 3])
        action = tf.placeholder(tf.float32, [None, 2])
        net = tf.layers.dense(tf.concat([inputs, action], 1), 5, tf.tanh, kernel_initializer=fixed)
        out = tf.layers.dense(net, 1, kernel_initializer=fixed)
        return inputs, action, out

    def train(self, inputs, action, q):
        return self.sess.run([self.out, self.optimize], {self.inputs: inputs, self.action: action, self.predicted_q: q})

    def predict_target(self, inputs, action):
        return self.sess.run(self.target_out, feed_dict={self.target_inputs: inputs, self.target_action: action})

    def action_gradients(self, inputs, actions):
        return self.sess.run(self.action_grads, feed_dict={self.inputs: inputs, self.action: actions})

    def update_target_network(self):
        self.sess.run(self.update_target)


sess = tf.Session()
actor = Actor(sess, "hard" if OTHER else "soft")
critic = Critic(sess, len(actor.e_params))
sess.run(tf.global_variables_initializer())
rng = np.random.RandomState(0)
for _ in range(6):
    s, s2 = rng.randn(2, 4, 3)
    target = rng.randn(4, 1) + 0.9 * critic.predict_target(s2, actor.act_slowly(s2))
    q, _ = critic.train(s, actor.act(s), target)
    actor.learn(s, critic.action_gradients(s, actor.act(s))[0])
    critic.update_target_network()
show(q, target, actor.act_slowly(s))
