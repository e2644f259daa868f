"""slim, with an argument scope from a function, regularizers, batch norm and a second tower."""

import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim
from common import OTHER, fixed, show, wave


def net_arg_scope(weight_decay, is_training):
    with slim.arg_scope(
        [slim.conv2d, slim.fully_connected],
        weights_initializer=fixed,
        weights_regularizer=slim.l2_regularizer(weight_decay),
    ):
        norm = {"is_training": is_training, "decay": 0.5}
        with slim.arg_scope([slim.conv2d], normalizer_fn=slim.batch_norm, normalizer_params=norm) as scope:
            return scope


def net(images, is_training, reuse=None):
    end_points = {}
    with tf.variable_scope("net", "Net", [images], reuse=reuse), slim.arg_scope(net_arg_scope(0.01, is_training)):
        x = slim.repeat(images, 2 if OTHER else 1, slim.conv2d, 3, [3, 3], scope="conv1")
        x = end_points["pool"] = slim.max_pool2d(x, [2, 2], scope="pool1")
        x = slim.conv2d(x, 4, 1, activation_fn=tf.nn.tanh)
        x = slim.dropout(slim.flatten(x), 1.0, is_training=is_training)
        logits = slim.fully_connected(x, 2, activation_fn=None, scope="logits")
        end_points["probabilities"] = slim.softmax(logits)
    return logits, end_points


images = tf.placeholder(tf.float32, [None, 4, 4, 1])
labels = tf.placeholder(tf.int32, [None])
logits, _ = net(images, True)
_, end_points = net(images, False, reuse=True)
tf.losses.softmax_cross_entropy(slim.one_hot_encoding(labels, 2), logits)
total_loss = tf.losses.get_total_loss()
train_op = slim.learning.create_train_op(total_loss, tf.train.MomentumOptimizer(0.1, 0.9))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = [sess.run(train_op, {images: wave(4, 4, 4, 1), labels: np.arange(4) % 2}) for _ in range(4)]
    show(losses, sess.run(end_points["probabilities"], {images: wave(2, 4, 4, 1)}), len(slim.get_model_variables()))
