"""Layers of the user's own, a dict of placeholders, sparse inputs and flags."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave


class GraphConvolution(object):
    def __init__(self, input_dim, output_dim, placeholders, act, name):
        self.name, self.act, self.vars = name, act, {}
        self.support = placeholders["support"]
        self.dropout = placeholders["dropout"]
        with tf.variable_scope(self.name + "_vars"):
            for i in range(len(self.support)):
                self.vars["weights_" + str(i)] = tf.Variable(wave(input_dim, output_dim), name="weights_" + str(i))

    def __call__(self, inputs):
        with tf.name_scope(self.name):
            x = tf.nn.dropout(inputs, 1 - self.dropout)
            supports = list()
            for i in range(len(self.support)):
                product = tf.matmul(x, self.vars["weights_" + str(i)])
                supports.append(tf.sparse_tensor_dense_matmul(self.support[i], product))
            return self.act(tf.add_n(supports))


class GCN(object):
    def __init__(self, placeholders):
        self.placeholders = placeholders
        self.layers, self.activations = [], []
        self.loss = 0
        self.opt_op = None
        self.optimizer = tf.train.AdamOptimizer(learning_rate=0.05)
        self.build()

    def build(self):
        with tf.variable_scope("gcn"):
            self.layers.append(GraphConvolution(3, 4, self.placeholders, tf.nn.relu, "first"))
            self.layers.append(GraphConvolution(4, 2, self.placeholders, lambda x: x, "second"))
        self.activations.append(self.placeholders["features"])
        for layer in self.layers:
            hidden = layer(self.activations[-1])
            self.activations.append(hidden)
        self.outputs = self.activations[-1]
        variables = tf.get_collection(tf.GraphKeys.GLOBAL_VARIABLES, scope="gcn")
        self.vars = {var.name: var for var in variables}
        self._loss()
        self.opt_op = self.optimizer.minimize(self.loss)

    def _loss(self):
        for var in self.layers[0].vars.values():
            self.loss += 0.01 * tf.nn.l2_loss(var)
        labels = self.placeholders["labels"]
        self.loss += tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(logits=self.outputs, labels=labels))


def construct_feed_dict(features, support, labels, placeholders):
    feed_dict = dict()
    feed_dict.update({placeholders["labels"]: labels})
    feed_dict.update({placeholders["features"]: features})
    feed_dict.update({placeholders["support"][i]: support[i] for i in range(len(support))})
    return feed_dict


support = [(np.array([[0, 0], [0, 1], [1, 2], [2, 1]]), wave(4) + i, (3, 3)) for i in range(2 if OTHER else 1)]
placeholders = {
    "support": [tf.sparse_placeholder(tf.float32) for _ in range(len(support))],
    "features": tf.placeholder(tf.float32, shape=(None, 3)),
    "labels": tf.placeholder(tf.float32, shape=(None, 2)),
    "dropout": tf.placeholder_with_default(0.0, shape=()),
}
model = GCN(placeholders)
sess = tf.Session()
sess.run(tf.global_variables_initializer())
losses = []
for _ in range(3):
    feed_dict = construct_feed_dict(wave(3, 3), support, np.eye(2)[[0, 1, 1]], placeholders)
    outs = sess.run([model.opt_op, model.loss], feed_dict=feed_dict)
    losses.append(outs[1])
show(losses, sorted(len(name) for name in model.vars))
