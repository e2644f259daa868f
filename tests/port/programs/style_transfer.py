"""A fixed network in a dict of layers, targets that are run first and built into the loss, and a fed middle."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

LAYERS = ("conv1", "relu1", "pool1", "conv2", "relu2")


def net(image):
    layers = {}
    current = image
    for name in LAYERS:
        kind = name[:4]
        if kind == "conv":
            kernel = tf.constant(wave(3, 3, current.get_shape()[3].value, 2))
            current = tf.nn.conv2d(current, kernel, strides=(1, 1, 1, 1), padding="SAME")
        elif kind == "relu":
            current = tf.nn.relu(current)
        elif kind == "pool":
            current = tf.nn.avg_pool(current, ksize=(1, 2, 2, 1), strides=(1, 2, 2, 1), padding="SAME")
        layers[name] = current
    return layers


def stylize(content, wanted):
    features = {}
    g = tf.Graph()
    with g.as_default(), g.device("/cpu:0"), tf.Session() as sess:
        image = tf.placeholder("float", shape=content.shape)
        layers = net(image)
        for layer in wanted:
            features[layer] = layers[layer].eval(feed_dict={image: content})

    with tf.Graph().as_default():
        image = tf.Variable(tf.ones(content.shape) * 0.3)
        layers = net(image)
        losses = []
        for layer in wanted:
            losses.append(tf.nn.l2_loss(layers[layer] - features[layer]) / features[layer].size)
        loss = tf.add_n(losses)
        doubled = 2 * loss
        train_step = tf.train.GradientDescentOptimizer(2.0).minimize(loss)
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            for _ in range(3):
                train_step.run()
                yield loss.eval(), image.eval().sum(), sess.run(doubled, {loss: 4.0})


show(list(stylize(wave(1, 4, 4, 1) + np.float32(1), ["relu1", "relu2"] if OTHER else ["relu2"])))
