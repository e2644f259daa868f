"""A flag picks one of two classes, each of which reads the graph's collections."""

import tensorflow as tf
from common import OTHER, fixed, show, wave


class Shallow(object):
    name = "shallow"

    def build(self):
        self.x = tf.placeholder(tf.float32, [None, 3])
        hidden = tf.layers.batch_normalization(self.x, momentum=0.5, training=True)
        self.loss = tf.nn.l2_loss(tf.layers.dense(hidden, 1, kernel_initializer=fixed) - 1)
        with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
            self.update = tf.train.MomentumOptimizer(0.05, 0.5).minimize(self.loss)

    def train(self, sess):
        return [sess.run([self.update, self.loss], {self.x: wave(4, 3)})[1] for _ in range(3)]


class Deep(object):
    name = "deep"

    def build(self):
        self.points = tf.placeholder(tf.float32, [None, 2])
        hidden = tf.layers.dense(self.points, 3, tf.tanh, kernel_initializer=fixed)
        hidden = tf.layers.batch_normalization(hidden, momentum=0.5, training=True)
        self.loss = tf.nn.l2_loss(tf.layers.dense(hidden, 1, kernel_initializer=fixed) + 1)
        with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
            self.update = tf.train.GradientDescentOptimizer(0.05).minimize(self.loss, var_list=tf.trainable_variables())

    def train(self, sess):
        return [sess.run([self.update, self.loss], {self.points: wave(4, 2)})[1] for _ in range(2)]


for cls in [Shallow, Deep]:
    if cls.name == ("deep" if OTHER else "shallow"):
        model = cls()
model.build()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    show(model.train(sess), sess.run([v for v in tf.global_variables() if "moving_mean" in v.name]))
