"""A flag chooses the class of the model and of the optimizer. A base class holds the rest."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


class Base(object):
    def __init__(self, width):
        self.width = width
        self.add_placeholders()
        self.pred = self.add_prediction_op()
        self.loss = self.add_loss_op(self.pred)
        self.train_op = self.add_training_op(self.loss)

    def add_placeholders(self):
        self.x = tf.placeholder(tf.float32, [None, 3])
        self.y = tf.placeholder(tf.float32, [None, 2])

    def create_feed_dict(self, x, y=None):
        feed = {self.x: x}
        if y is not None:
            feed[self.y] = y
        return feed

    def add_loss_op(self, pred):
        return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(logits=pred, labels=self.y))

    def add_training_op(self, loss):
        if OTHER:
            optimizer = tf.train.MomentumOptimizer(0.1, 0.9)
        else:
            optimizer = tf.train.AdagradOptimizer(0.3)
        return optimizer.minimize(loss)

    def train_on_batch(self, sess, x, y):
        _, loss = sess.run([self.train_op, self.loss], feed_dict=self.create_feed_dict(x, y))
        return loss

    def predict_on_batch(self, sess, x):
        return sess.run(self.pred, feed_dict=self.create_feed_dict(x))


class Shallow(Base):
    def add_prediction_op(self):
        W = tf.get_variable("W", (3, 2), initializer=fixed)
        return tf.matmul(self.x, W)


class Deep(Base):
    def add_prediction_op(self):
        h = self.x
        for i in range(2):
            h = tf.layers.dense(h, self.width, tf.nn.elu, kernel_initializer=fixed, name="hidden%d" % i)
        return tf.layers.dense(h, 2, kernel_initializer=fixed)


MODELS = {"shallow": Shallow, "deep": Deep}
model = MODELS["deep" if OTHER else "shallow"](4)
x = np.random.RandomState(0).randn(6, 3)
y = np.eye(2)[(x[:, 0] > 0).astype(int)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    show([model.train_on_batch(sess, x, y) for _ in range(4)], model.predict_on_batch(sess, x))
