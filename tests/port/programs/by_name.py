"""Tensors that are fed and fetched by their names, and a Supervisor."""

import tempfile

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


class Graph:
    def __init__(self, is_training=True):
        self.graph = tf.Graph()
        with self.graph.as_default():
            self.x = tf.placeholder(tf.float32, [None, 3], name="x")
            self.enc = self.x
            for i in range(3 if OTHER else 2):
                with tf.variable_scope("num_blocks_{}".format(i)):
                    self.enc += tf.layers.dense(self.enc, 3, tf.nn.relu, kernel_initializer=fixed)
                    self.enc = tf.contrib.layers.layer_norm(self.enc)
            with tf.name_scope("output"):
                self.preds = tf.nn.softmax(self.enc, name="predictions")
            if is_training:
                self.global_step = tf.Variable(0, name="global_step", trainable=False)
                self.mean_loss = -tf.reduce_mean(tf.log(self.preds[:, 0]))
                self.train_op = tf.train.AdamOptimizer(0.05).minimize(self.mean_loss, global_step=self.global_step)


logdir = tempfile.mkdtemp()
g = Graph("train")
sv = tf.train.Supervisor(graph=g.graph, logdir=logdir, save_model_secs=0)
with sv.managed_session() as sess:
    for epoch in range(3):
        if sv.should_stop():
            break
        sess.run(g.train_op, {"x:0": wave(4, 3)})
    sv.saver.save(sess, logdir + "/model_%d" % sess.run(g.global_step))

g = Graph(is_training=False)
with g.graph.as_default(), tf.Session() as sess:
    tf.train.Saver().restore(sess, tf.train.latest_checkpoint(logdir))
    predictions = g.graph.get_tensor_by_name("output/predictions:0")
    show(sess.run(predictions, {g.x: np.eye(3)}))
