"""A tagger with a CRF, whose network is built by one function and trained by another."""

import tensorflow as tf
from common import OTHER, fixed, show, wave
from tensorflow.contrib.crf import crf_log_likelihood, viterbi_decode

LENGTHS, TAGS = [4, 1, 3], [[0, 2, 1, 1], [2, 0, 0, 0], [1, 1, 0, 0]]


def create_network():
    words = tf.placeholder(tf.float32, [None, 4, 2])
    with tf.variable_scope("tagger", initializer=fixed):
        if OTHER:
            cell = tf.contrib.rnn.LayerNormBasicLSTMCell(5)
        else:
            cell = tf.contrib.rnn.OutputProjectionWrapper(tf.contrib.rnn.GRUCell(4), 5)
        states, _ = tf.nn.dynamic_rnn(cell, words, dtype=tf.float32)
    options = {"inputs": states, "filters": 3, "kernel_size": 1, "kernel_initializer": fixed}
    scores = tf.layers.conv1d(**options)
    return words, tf.contrib.layers.bias_add(scores)


def train_network(words, scores, sess):
    tags = tf.placeholder(tf.int32, [None, 4])
    with tf.variable_scope("crf", initializer=fixed):
        likelihood, transitions = crf_log_likelihood(scores, tags, tf.constant(LENGTHS))
    best, best_scores = tf.contrib.crf.crf_decode(scores, transitions, tf.constant(LENGTHS))
    loss = -tf.reduce_mean(likelihood)
    if OTHER:
        train = tf.train.FtrlOptimizer(0.3, l1_regularization_strength=0.01).minimize(loss)
    else:
        train = tf.train.ProximalAdagradOptimizer(0.3, l2_regularization_strength=0.1).minimize(loss)
    sess.run(tf.global_variables_initializer())

    losses = []
    for step in range(4):

        def is_due(period):
            return step % period == 0  # noqa: B023 - it is called within the turn

        fetches = {"train": train}
        if is_due(2):
            fetches["loss"] = loss
        losses.append(sess.run(fetches, {words: wave(3, 4, 2), tags: TAGS}).get("loss", -1))
        if step == 2:
            break
    found = sess.run([scores, transitions, best, best_scores], {words: wave(3, 4, 2)})
    show(losses, *found[1:], *viterbi_decode(found[0][0], found[1]))


def main():
    sess = tf.Session()
    words, scores = create_network()
    train_network(words, scores, sess)


main()
