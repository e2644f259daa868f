"""The style of the first tutorials: helpers for weights, dicts of variables, and an interactive session."""

import numpy as np
import tensorflow as tf
from common import OTHER, show, wave

sess = tf.InteractiveSession()
x = tf.placeholder("float", shape=[None, 36])
y_ = tf.placeholder("float", shape=[None, 3])
keep_prob = tf.placeholder(tf.float32)
channels = 4 if OTHER else 2


def weight_variable(shape):
    return tf.Variable(wave(*shape))


def bias_variable(shape):
    initial = tf.constant(0.1, shape=shape)
    return tf.Variable(initial)


def conv2d(x, W):
    return tf.nn.conv2d(x, W, strides=[1, 1, 1, 1], padding="SAME")


def nn_layer(input_tensor, input_dim, output_dim, layer_name, act=tf.nn.relu):
    with tf.name_scope(layer_name):
        with tf.name_scope("weights"):
            weights = weight_variable([input_dim, output_dim])
            tf.summary.scalar("mean", tf.reduce_mean(weights))
        biases = bias_variable([output_dim])
        activations = act(tf.matmul(input_tensor, weights) + biases, name="activation")
        tf.summary.histogram("activations", activations)
        return activations


# The first layer.
weights = {"conv": weight_variable([3, 3, 1, channels])}
b_conv1 = bias_variable([channels])
h_conv1 = tf.nn.relu(conv2d(tf.reshape(x, [-1, 6, 6, 1]), weights["conv"]) + b_conv1)
h_pool1 = tf.nn.max_pool(h_conv1, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")
print(h_pool1.get_shape())

hidden = nn_layer(tf.reshape(h_pool1, [-1, 9 * channels]), 9 * channels, 5, "layer1")
y = tf.nn.softmax(nn_layer(tf.nn.dropout(hidden, keep_prob), 5, 3, "layer2", act=tf.identity))
cross_entropy = -tf.reduce_sum(y_ * tf.log(y))
train_step = tf.train.AdamOptimizer(1e-2).minimize(cross_entropy)
merged = tf.summary.merge_all()
writer = tf.summary.FileWriter("logs", sess.graph)
sess.run(tf.initialize_all_variables())
images, labels = wave(6, 36), np.eye(3)[[0, 1, 2, 0, 1, 2]]


def feed_dict(train):
    xs, ys = (images, labels) if train else (images[:3], labels[:3])
    return {x: xs, y_: ys, keep_prob: 1.0}


for i in range(6):
    if i % 3 == 0:
        summary, loss = sess.run([merged, cross_entropy], feed_dict=feed_dict(False))
        writer.add_summary(summary, i)
    else:
        train_step.run(feed_dict=feed_dict(True))

correct_prediction = tf.equal(tf.argmax(y, 1), tf.argmax(y_, 1))
accuracy = tf.reduce_mean(tf.cast(correct_prediction, "float"))
show(loss, accuracy.eval(feed_dict={x: images, y_: labels, keep_prob: 1.0}), b_conv1.eval(), sess.run(weights["conv"]))
sess.close()
