"""Functions for inference, loss and training, with a collection of losses, moving averages and a monitored session."""

import tempfile

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show, wave, zeros


def _variable_with_weight_decay(name, shape, wd):
    with tf.device("/cpu:0"):
        var = tf.get_variable(name, shape, initializer=fixed)
    if wd is not None:
        weight_decay = tf.multiply(tf.nn.l2_loss(var), wd, name="weight_loss")
        tf.add_to_collection("losses", weight_decay)
    return var


def inputs():
    dataset = tf.data.Dataset.from_tensor_slices((wave(12, 4), np.arange(12) % 3)).repeat().batch(4)
    return dataset.make_one_shot_iterator().get_next()


def inference(images):
    with tf.variable_scope("local") as scope:
        weights = _variable_with_weight_decay("weights", [images.get_shape()[1].value, 5], 0.1 if OTHER else 0.01)
        local = tf.nn.relu(tf.matmul(images, weights) + tf.get_variable("biases", [5], initializer=zeros()), scope.name)
    with tf.variable_scope("softmax_linear") as scope:
        weights = _variable_with_weight_decay("weights", [5, 3], None)
        return tf.matmul(local, weights, name=scope.name)


def loss(logits, labels):
    cross_entropy = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    tf.add_to_collection("losses", tf.reduce_mean(cross_entropy))
    return tf.add_n(tf.get_collection("losses"), name="total_loss")


def train(total_loss, global_step):
    lr = tf.train.exponential_decay(0.5, global_step, 2, 0.5, staircase=True)
    tf.summary.scalar("learning_rate", lr)
    opt = tf.train.GradientDescentOptimizer(lr)
    grads = opt.compute_gradients(total_loss)
    apply_gradient_op = opt.apply_gradients(grads, global_step=global_step)
    for grad, var in grads:
        if grad is not None:
            tf.summary.histogram(var.op.name + "/gradients", grad)
    variable_averages = tf.train.ExponentialMovingAverage(0.9)
    with tf.control_dependencies([apply_gradient_op]):
        variables_averages_op = variable_averages.apply(tf.trainable_variables())
    return variables_averages_op


def main():
    losses = []
    with tf.Graph().as_default():
        global_step = tf.train.get_or_create_global_step()
        images, labels = inputs()
        total_loss = loss(inference(images), labels)
        train_op = train(total_loss, global_step)

        class LoggerHook(tf.train.SessionRunHook):
            def begin(self):
                self._step = -1

            def before_run(self, run_context):
                self._step += 1
                return tf.train.SessionRunArgs(total_loss)

            def after_run(self, run_context, run_values):
                if self._step % 2 == 0:
                    losses.append(run_values.results)

        hooks = [tf.train.StopAtStepHook(last_step=6), tf.train.NanTensorHook(total_loss), LoggerHook()]
        with tf.train.MonitoredTrainingSession(checkpoint_dir=tempfile.mkdtemp(), hooks=hooks) as mon_sess:
            while not mon_sess.should_stop():
                mon_sess.run(train_op)
    show(losses)


main()
