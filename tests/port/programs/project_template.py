"""A model, a trainer and a logger in classes of their own, with counters, a saver and a switch for training."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


class BaseModel:
    def __init__(self, config):
        self.config = config
        with tf.variable_scope("global_step"):
            self.global_step_tensor = tf.Variable(0, trainable=False, name="global_step")
        with tf.variable_scope("cur_epoch"):
            self.cur_epoch_tensor = tf.Variable(0, trainable=False, name="cur_epoch")
            self.increment_cur_epoch_tensor = tf.assign(self.cur_epoch_tensor, self.cur_epoch_tensor + 1)

    def save(self, sess):
        self.saver.save(sess, "checkpoints/model", self.global_step_tensor)

    def load(self, sess):
        latest_checkpoint = tf.train.latest_checkpoint("checkpoints")
        if latest_checkpoint:
            self.saver.restore(sess, latest_checkpoint)


class ExampleModel(BaseModel):
    def __init__(self, config):
        super(ExampleModel, self).__init__(config)
        self.build_model()
        self.saver = tf.train.Saver(tf.global_variables(), max_to_keep=2)

    def build_model(self):
        self.is_training = tf.placeholder(tf.bool)
        self.x = tf.placeholder(tf.float32, shape=[None, 4])
        self.y = tf.placeholder(tf.float32, shape=[None, 3])
        d1 = tf.layers.dense(self.x, self.config["width"], use_bias=False, kernel_initializer=fixed, name="dense1")
        d1 = tf.nn.relu(tf.layers.batch_normalization(d1, momentum=0.6, training=self.is_training))
        d2 = tf.layers.dense(d1, 3, kernel_initializer=fixed, name="dense2")
        with tf.name_scope("loss"):
            self.cross_entropy = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=self.y, logits=d2))
            update_ops = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
            with tf.control_dependencies(update_ops):
                self.train_step = tf.train.AdamOptimizer(0.05).minimize(
                    self.cross_entropy, global_step=self.global_step_tensor
                )
            correct_prediction = tf.equal(tf.argmax(d2, 1), tf.argmax(self.y, 1))
            self.accuracy = tf.reduce_mean(tf.cast(correct_prediction, tf.float32))


class Trainer:
    def __init__(self, sess, model, config):
        self.model, self.config, self.sess = model, config, sess
        self.init = tf.group(tf.global_variables_initializer(), tf.local_variables_initializer())
        self.sess.run(self.init)
        self.x = np.random.RandomState(0).randn(8, 4)
        self.y = np.eye(3)[self.x[:, :3].argmax(1)]

    def train(self, epochs):
        losses = []
        for _ in range(self.model.cur_epoch_tensor.eval(self.sess), epochs):
            losses += [self.step() for _ in range(2)]
            self.sess.run(self.model.increment_cur_epoch_tensor)
            self.model.save(self.sess)
        return losses

    def step(self):
        feed_dict = {self.model.x: self.x, self.model.y: self.y, self.model.is_training: True}
        _, loss, acc = self.sess.run(
            [self.model.train_step, self.model.cross_entropy, self.model.accuracy], feed_dict=feed_dict
        )
        return loss, acc

    def test(self):
        feed_dict = {self.model.x: self.x, self.model.y: self.y, self.model.is_training: False}
        return self.sess.run(self.model.cross_entropy, feed_dict=feed_dict)


def main(epochs):
    tf.reset_default_graph()
    config = {"width": 7 if OTHER else 5}
    sess = tf.Session()
    model = ExampleModel(config)
    trainer = Trainer(sess, model, config)
    model.load(sess)
    return trainer.train(epochs), trainer.test()


main(2)
show(*main(4))
