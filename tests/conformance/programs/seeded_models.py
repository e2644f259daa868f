"""Trains three models under a graph-level seed and prints their losses."""

import json

import numpy as np
import tensorflow as tf

STEPS = 100


def mlp(inputs):
    hidden = tf.nn.dropout(tf.layers.dense(tf.layers.flatten(inputs), 32, tf.nn.relu), 0.8)
    weights = tf.Variable(tf.truncated_normal([32, 16], stddev=0.2))
    hidden = tf.layers.dropout(tf.tanh(tf.matmul(hidden, weights)), 0.3, training=True)
    return tf.layers.dense(hidden, 3), tf.train.AdamOptimizer(0.003)


def convnet(inputs):
    features = tf.expand_dims(inputs, -1)
    for filters in (4, 8):
        features = tf.layers.conv2d(features, filters, 3, padding="same")
        features = tf.nn.elu(tf.layers.batch_normalization(features, training=True))
        features = tf.layers.average_pooling2d(features, 2, 2)
    return tf.layers.dense(tf.layers.flatten(features), 3), tf.train.MomentumOptimizer(0.01, 0.9)


def lstm(inputs):
    cells = [tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.LSTMCell(8), output_keep_prob=0.9) for _ in range(2)]
    # Iterations that run in parallel take their dropout masks in no fixed order.
    outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.MultiRNNCell(cells), inputs, dtype=tf.float32, parallel_iterations=1)
    return tf.layers.dense(outputs[:, -1], 3), tf.train.RMSPropOptimizer(0.005)


def train(model):
    tf.reset_default_graph()
    tf.set_random_seed(3)
    inputs = np.random.RandomState(0).randn(96, 8, 8).astype(np.float32)
    labels = inputs[:, -3:].sum(axis=2).argmax(axis=1)
    data = tf.data.Dataset.from_tensor_slices((inputs, labels)).shuffle(40).repeat().batch(16)
    batch, targets = data.make_one_shot_iterator().get_next()
    logits, optimizer = model(batch)
    loss = tf.losses.sparse_softmax_cross_entropy(targets, logits)
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        step = optimizer.minimize(loss)
    tf.train.Saver()
    late_draw = tf.random_normal([])
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        losses = [round(float(sess.run([loss, step])[0]), 6) for _ in range(STEPS)]
        return {"losses": losses, "late_draw": float(late_draw.eval())}


print(json.dumps({model.__name__: train(model) for model in (mlp, convnet, lstm)}))
