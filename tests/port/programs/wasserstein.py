"""Networks as callable objects, a gradient penalty or weight clipping, and two optimizers."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


class Network(object):
    def __init__(self, name, sizes):
        self.name, self.sizes = name, sizes

    def __call__(self, x, reuse=True):
        with tf.variable_scope(self.name) as vs:
            if reuse:
                vs.reuse_variables()
            for size in self.sizes[:-1]:
                x = tf.layers.dense(x, size, tf.nn.softplus, kernel_initializer=fixed)
            return tf.layers.dense(x, self.sizes[-1], use_bias=False, kernel_initializer=fixed)

    @property
    def vars(self):
        return [var for var in tf.global_variables() if self.name in var.name]


class WassersteinGAN(object):
    def __init__(self, g_net, d_net, mode):
        self.g_net, self.d_net, self.mode = g_net, d_net, mode
        self.x = tf.placeholder(tf.float32, [None, 2], name="x")
        self.z = tf.placeholder(tf.float32, [None, 3], name="z")
        self.x_ = self.g_net(self.z, reuse=False)
        self.d = self.d_net(self.x, reuse=False)
        self.d_ = self.d_net(self.x_)
        self.g_loss = tf.reduce_mean(self.d_)
        self.d_loss = tf.reduce_mean(self.d) - tf.reduce_mean(self.d_)
        if mode == "penalty":
            x_hat = 0.3 * self.x + 0.7 * self.x_
            slopes = tf.gradients(self.d_net(x_hat), x_hat)[0]
            self.d_loss += 10 * tf.reduce_mean(tf.square(tf.norm(slopes, axis=1) - 1.0))
        g_vars, d_vars = self.g_net.vars, self.d_net.vars
        self.d_step, self.g_step = None, None
        with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
            self.d_step = tf.train.RMSPropOptimizer(learning_rate=0.05).minimize(self.d_loss, var_list=d_vars)
            self.g_step = tf.train.RMSPropOptimizer(learning_rate=0.05).minimize(self.g_loss, var_list=g_vars)
        self.d_clip = [v.assign(tf.clip_by_value(v, -0.3, 0.3)) for v in d_vars] if mode == "clip" else None
        self.sess = tf.Session(config=tf.ConfigProto(gpu_options=tf.GPUOptions(allow_growth=True)))

    def train(self):
        rng = np.random.RandomState(0)
        self.sess.run(tf.global_variables_initializer())
        for _ in range(3):
            for _ in range(2):
                bx, bz = rng.randn(5, 2), rng.randn(5, 3)
                if self.d_clip is not None:
                    self.sess.run(self.d_clip)
                self.sess.run(self.d_step, feed_dict={self.x: bx, self.z: bz})
            self.sess.run(self.g_step, feed_dict={self.z: bz, self.x: bx})
        return self.sess.run([self.d_loss, self.g_loss, self.x_], feed_dict={self.x: bx, self.z: bz})


show(*WassersteinGAN(Network("g_net", [4, 2]), Network("d_net", [4, 3, 1]), "clip" if OTHER else "penalty").train())
