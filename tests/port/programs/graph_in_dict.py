"""A function builds the graph and returns its parts in a dict. Another trains it."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


def build_graph(cell_type, state_size=4, num_classes=5):
    tf.reset_default_graph()
    x = tf.placeholder(tf.int32, [None, None], name="input")
    y = tf.placeholder(tf.int32, [None], name="labels")
    lengths = tf.placeholder(tf.int32, [None])
    embeddings = tf.get_variable("embedding", [num_classes, state_size], initializer=fixed)
    cell = tf.nn.rnn_cell.GRUCell if cell_type == "GRU" else tf.nn.rnn_cell.LSTMCell
    with tf.variable_scope("encoder", initializer=fixed):
        outputs, _ = tf.nn.bidirectional_dynamic_rnn(
            cell(state_size), cell(state_size), tf.nn.embedding_lookup(embeddings, x), lengths, dtype=tf.float32
        )
    logits = tf.layers.dense(tf.reduce_sum(tf.concat(outputs, 2), 1), num_classes, kernel_initializer=fixed)
    loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(logits=logits, labels=y))
    return dict(
        x=x,
        y=y,
        lengths=lengths,
        loss=loss,
        preds=tf.nn.softmax(logits),
        train_step=tf.train.AdamOptimizer(0.05).minimize(loss),
        saver=tf.train.Saver(),
    )


WORDS = np.random.RandomState(0).randint(5, size=(3, 4))


def train_network(g):
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        losses = []
        for _ in range(3):
            feed = {g["x"]: WORDS, g["y"]: WORDS[:, 0], g["lengths"]: [4, 2, 3]}
            loss, _ = sess.run([g["loss"], g["train_step"]], feed)
            losses.append(loss)
        g["saver"].save(sess, "./saved")
    return losses


def predict(g):
    with tf.Session() as sess:
        g["saver"].restore(sess, "./saved")
        return sess.run(g["preds"], {g["x"]: WORDS[:, :2], g["lengths"]: [2, 2, 1]})


losses = train_network(build_graph("GRU" if OTHER else "LSTM"))
show(losses, predict(build_graph("GRU" if OTHER else "LSTM")))
