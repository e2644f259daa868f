"""Resizing, separable convolutions and norms, trained by `optimize_loss` on contrib's losses."""

import tensorflow as tf
from common import OTHER, fixed, show, wave
from tensorflow.contrib import layers


def scaled(images, name=None):
    with tf.op_scope([images], name, "scaled") as name:
        return tf.math.multiply(images, 2.0, name=name)


images = tf.placeholder(tf.float32, [2, 5, 4, 3])
method = tf.image.ResizeMethod.AREA if OTHER else tf.image.ResizeMethod.BICUBIC
resized = tf.image.resize_images(scaled(images), [4, 6], method)
x = layers.separable_conv2d(resized, 4 if OTHER else None, 3, 2, weights_initializer=fixed)
x = tf.layers.separable_conv2d(x, 4, 2, padding="same", depthwise_initializer=fixed, pointwise_initializer=fixed)
x = layers.instance_norm(tf.depth_to_space(x, 2))
x, _, variance = tf.nn.fused_batch_norm(tf.math.sin(x), tf.ones([1]), tf.zeros([1]))
loss = tf.contrib.losses.log_loss(tf.sigmoid(x), tf.constant(wave(2, 8, 12, 1) > 0))
step = tf.train.get_or_create_global_step()
train = layers.optimize_loss(loss, step, 0.1, "Momentum" if OTHER else "SGD", clip_gradients=0.05)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = [sess.run(train, {images: wave(2, 5, 4, 3)}) for _ in range(3)]
    show(losses, *sess.run([resized, variance, step], {images: wave(2, 5, 4, 3)}))
