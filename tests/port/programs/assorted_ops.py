"""Ops, losses and schedules whose names, arguments or numbers have changed."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

rows = 5 if OTHER else 4
x = tf.placeholder(tf.float32, [None, 3])
labels = tf.placeholder(tf.int32, [None])
image = tf.placeholder(tf.float32, [1, 5, 4, 2])
step = tf.placeholder(tf.int32, [])
onehot = tf.one_hot(labels, 3)
weights = tf.to_float(labels)
slim = tf.contrib.slim

ops = [
    tf.where(labels > 0, x, -x),
    tf.div(labels - 3, 2),
    tf.reduce_sum(x, reduction_indices=[1], keep_dims=True),
    tf.argmax(x, dimension=1),
    tf.nn.l2_normalize(x, dim=0),
    tf.nn.softmax(x, dim=0),
    tf.nn.in_top_k(x, labels, 1),
    tf.nn.moments(x, [0], keep_dims=True)[1],
    tf.gather(x, [0, 2], axis=1),
    tf.boolean_mask(x, labels > 0),
    tf.norm(x, axis=1, keep_dims=True),
    tf.confusion_matrix(labels, labels, 3),
    tf.sparse_to_dense([[0, 1], [1, 0]], [2, 2], [3.0, 4.0], -1.0),
    tf.nn.weighted_cross_entropy_with_logits(targets=onehot, logits=x, pos_weight=2.0),
    tf.image.resize_images(image, [7, 3]),
    tf.image.resize_bilinear(image, [7, 6], align_corners=True),
    tf.image.resize_nearest_neighbor(image, [3, 7]),
    tf.extract_image_patches(image, [1, 2, 2, 1], [1, 2, 2, 1], [1, 1, 1, 1], "SAME"),
    tf.nn.depthwise_conv2d(image, wave(2, 2, 2, 1), [1, 1, 1, 1], "SAME"),
    tf.nn.conv1d(image[0], wave(2, 2, 3), 1, "VALID"),
    tf.layers.average_pooling2d(image, 2, 2, "same"),
    slim.max_pool2d(image, 2),
]
losses = [
    tf.losses.mean_squared_error(onehot, x, weights[:, None]),
    tf.losses.absolute_difference(onehot, x, reduction=tf.losses.Reduction.SUM),
    tf.losses.huber_loss(onehot, x, delta=0.5),
    tf.losses.log_loss(onehot, tf.sigmoid(x)),
    tf.losses.hinge_loss(onehot, x),
    tf.losses.softmax_cross_entropy(onehot, x, weights, label_smoothing=0.1),
    tf.losses.sparse_softmax_cross_entropy(labels, x, weights, reduction=tf.losses.Reduction.MEAN),
    tf.losses.sigmoid_cross_entropy(onehot, x, label_smoothing=0.2),
    tf.losses.cosine_distance(onehot, x, axis=1),
    tf.contrib.layers.l1_l2_regularizer(0.1, 0.2)(x),
    tf.distributions.Categorical(logits=x).entropy(),
    tf.distributions.Bernoulli(logits=x).log_prob(onehot),
    tf.distributions.kl_divergence(tf.distributions.Normal(x, 2.0), tf.distributions.Normal(0.0, 1.0)),
]
rates = [
    tf.train.exponential_decay(0.1, step, 4, 0.5, staircase=OTHER),
    tf.train.natural_exp_decay(0.1, step, 4, 0.5),
    tf.train.inverse_time_decay(0.1, step, 4, 0.5),
    tf.train.polynomial_decay(0.1, step, 4, power=2.0, cycle=OTHER),
    tf.train.cosine_decay(0.1, step, 9, 0.1),
    tf.train.piecewise_constant(step, [2, 6], [1.0, 2.0, 3.0]),
]
with tf.Session() as sess:
    feed = {x: wave(rows, 3), labels: np.arange(rows) % 3, image: wave(1, 5, 4, 2), step: 6}
    show(*sess.run(ops + losses + rates, feed))
