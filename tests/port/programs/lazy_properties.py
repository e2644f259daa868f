"""Each part of the graph is a property that is built when it is first read."""

import functools

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave


def lazy_property(function):
    attribute = "_cache_" + function.__name__

    @property
    @functools.wraps(function)
    def decorator(self):
        if not hasattr(self, attribute):
            setattr(self, attribute, function(self))
        return getattr(self, attribute)

    return decorator


class Model:
    def __init__(self, data, target):
        self.data = data
        self.target = target
        self.prediction  # noqa: B018
        self.optimize  # noqa: B018

    @lazy_property
    def prediction(self):
        weight = tf.Variable(wave(int(self.data.get_shape()[1]), 2))
        bias = tf.Variable(tf.constant(0.1, shape=[2]))
        return tf.nn.softmax(tf.matmul(self.data, weight) + bias)

    @lazy_property
    def optimize(self):
        cross_entropy = -tf.reduce_sum(self.target * tf.log(self.prediction))
        return tf.train.RMSPropOptimizer(0.1 if OTHER else 0.03).minimize(cross_entropy)


data = tf.placeholder(tf.float32, [None, 3])
target = tf.placeholder(tf.float32, [None, 2])
model = Model(data, target)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for _ in range(4):
    sess.run(model.optimize, {data: wave(2, 3), target: np.eye(2)})
show(sess.run(model.prediction, {data: wave(4, 3)}))
