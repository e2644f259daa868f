"""One run, whose fetches the caller chooses, and lists of placeholders."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave


class Model(object):
    def __init__(self, length, forward_only=False):
        self.learning_rate = tf.Variable(0.4, trainable=False)
        self.decay_op = self.learning_rate.assign(self.learning_rate * 0.5)
        self.global_step = tf.Variable(0, trainable=False)
        self.inputs = []
        for i in range(length):
            self.inputs.append(tf.placeholder(tf.float32, shape=[None, 2], name="input{0}".format(i)))
        self.target = tf.placeholder(tf.float32, [None, 3])
        with tf.variable_scope("rnn", initializer=fixed):
            self.outputs, _ = tf.nn.static_rnn(tf.nn.rnn_cell.BasicRNNCell(3), self.inputs, dtype=tf.float32)
        self.loss = tf.nn.l2_loss(self.outputs[-1] - self.target)
        if not forward_only:
            params = tf.trainable_variables()
            opt = tf.train.GradientDescentOptimizer(self.learning_rate)
            clipped, self.norm = tf.clip_by_global_norm(tf.gradients(self.loss, params), 2.0)
            self.update = opt.apply_gradients(zip(clipped, params), global_step=self.global_step)
            self.pretrain = tf.train.AdagradOptimizer(0.1).minimize(tf.nn.l2_loss(self.outputs[0]))

    def step(self, session, inputs, target, forward_only):
        input_feed = {}
        for i in range(len(inputs)):
            input_feed[self.inputs[i].name] = inputs[i]
        input_feed[self.target.name] = target
        if not forward_only:
            output_feed = [self.update, self.norm, self.loss]
        else:
            output_feed = [self.loss]
            for i in range(len(inputs)):
                output_feed.append(self.outputs[i])
        outputs = session.run(output_feed, input_feed)
        if not forward_only:
            return outputs[1], outputs[2]
        return outputs[0], outputs[-1].sum()


length = 4 if OTHER else 2
with tf.Session() as sess:
    model = Model(length)
    sess.run(tf.global_variables_initializer())
    data, target, results = wave(length, 3, 2), np.eye(3), []
    for step in range(4):
        results.append(model.step(sess, data, target, step == 2))
        feed = dict(zip(model.inputs, data))
        feed.update({model.target: target})
        sess.run(model.pretrain if step % 2 else model.update, feed)
        if step == 1:
            sess.run(model.decay_op)
    show(results, model.global_step.eval(), model.learning_rate.eval())
