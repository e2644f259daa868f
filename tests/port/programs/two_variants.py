"""One method builds a training and a validation variant of a model, from placeholders or from input pipelines."""

import tensorflow as tf
from common import OTHER, fixed, show, wave


class Learner:
    def __init__(self):
        self.classifies = OTHER
        self.rate = tf.placeholder_with_default(0.1, ())

    def construct(self, batch=None, prefix="train_"):
        if batch is None:
            self.inputs = tf.placeholder(tf.float32, [2, 4, 3])
        else:
            self.inputs = batch["inputs"]
        with tf.variable_scope("model", reuse=tf.AUTO_REUSE):

            def adapt(task):
                hidden = tf.layers.dense(task, 2, kernel_initializer=fixed, name="hidden")
                slope = tf.gradients(tf.nn.l2_loss(hidden), task)[0]
                return tf.nn.l2_loss(tf.layers.dense(task - 0.1 * slope, 2, name="hidden")), tf.reduce_max(hidden)

            adapt(self.inputs[0])
            losses, peaks = tf.map_fn(adapt, self.inputs, (tf.float32, tf.float32))
        if "train" in prefix:
            self.loss = loss = tf.reduce_mean(losses)
            if self.classifies:
                self.peak = tf.reduce_mean(peaks)
            self.warm_up = tf.train.GradientDescentOptimizer(self.rate).minimize(0.5 * loss)
            self.train = tf.train.AdamOptimizer(self.rate).minimize(loss)
        else:
            self.validation_loss = loss = tf.reduce_sum(losses)
        tf.summary.scalar(prefix + "loss", loss)


def batches(scale):
    dataset = tf.data.Dataset.from_tensor_slices(scale * wave(9, 2, 4, 3))
    return {"inputs": dataset.make_one_shot_iterator().get_next()}


def train(model, sess):
    printed = []
    for step in range(4):
        feeds = {}
        if not OTHER:
            feeds = {model.inputs: wave(2, 4, 3) + step}
        if step == 0:
            fetches = [model.warm_up]
        else:
            fetches = [model.train]
        if step % 2:
            fetches.extend([model.summaries, model.loss])
            if model.classifies:
                fetches.append(model.peak)
        printed += sess.run(fetches, feeds)[2:]
        if OTHER:
            printed.append(sess.run(model.validation_loss))
    show(printed)


def main():
    model = Learner()
    if OTHER:
        batch = batches(1)
    else:
        batch = None
    model.construct(batch)
    if OTHER:
        model.construct(batches(2), "validation_")
    model.summaries = tf.summary.merge_all()
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    train(model, sess)


main()
