"""An estimator-like class with a graph and a session of its own, used for a teacher and a student."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave


class Regressor(object):
    def __init__(self, sizes, activation=tf.nn.relu, optimizer="adam", l2=0.0):
        self.sizes, self.activation, self.optimizer_type, self.l2 = sizes, activation, optimizer, l2
        self._init_graph()

    def _init_graph(self):
        self.graph = tf.Graph()
        with self.graph.as_default():
            tf.set_random_seed(1)
            self.x = tf.placeholder(tf.float32, [None, self.sizes[0]])
            self.y = tf.placeholder(tf.float32, [None, 1])
            self.weights = self._initialize_weights()
            self.out = self.x
            for i in range(len(self.sizes) - 1):
                self.out = tf.add(tf.matmul(self.out, self.weights["w%d" % i]), self.weights["b%d" % i])
                if i < len(self.sizes) - 2:
                    self.out = self.activation(self.out)
            self.loss = tf.nn.l2_loss(tf.subtract(self.y, self.out))
            if self.l2 > 0:
                for i in range(len(self.sizes) - 1):
                    self.loss += tf.contrib.layers.l2_regularizer(self.l2)(self.weights["w%d" % i])
            if self.optimizer_type == "adam":
                self.optimizer = tf.train.AdamOptimizer(learning_rate=0.05, beta1=0.9, epsilon=1e-8).minimize(self.loss)
            elif self.optimizer_type == "adadelta":
                self.optimizer = tf.train.AdadeltaOptimizer(learning_rate=50.0).minimize(self.loss)
            self.saver = tf.train.Saver()
            init = tf.global_variables_initializer()
            self.sess = self._init_session()
            self.sess.run(init)
            self.count = 0
            for variable in self.weights.values():
                size = 1
                for dim in variable.get_shape():
                    size *= dim.value
                self.count += size

    def _init_session(self):
        config = tf.ConfigProto(device_count={"gpu": 0})
        config.gpu_options.allow_growth = True
        return tf.Session(config=config)

    def _initialize_weights(self):
        weights = dict()
        for i in range(len(self.sizes) - 1):
            weights["w%d" % i] = tf.Variable(wave(*self.sizes[i : i + 2]), dtype=np.float32)
            weights["b%d" % i] = tf.Variable(tf.zeros([self.sizes[i + 1]]), name="bias")
        return weights

    def fit(self, x, y):
        for _ in range(3):
            loss, opt = self.sess.run((self.loss, self.optimizer), feed_dict={self.x: x, self.y: y})
        return loss

    def predict(self, x):
        return self.sess.run(self.out, feed_dict={self.x: x})


x = wave(6, 3)
teacher = Regressor([3, 5, 1], l2=0.1)
student = Regressor([3, 2, 1], tf.tanh, "adadelta" if OTHER else "adam")
show(teacher.fit(x, x[:, :1]), student.fit(x, teacher.predict(x)), student.predict(x), teacher.count)
