"""Whole models that have only a graph-level seed. Prints, as JSON, the loss of each over its first steps."""

import json

import numpy as np
import tensorflow as tf

STEPS, BATCH, TIME, SYMBOLS, UNITS = 5, 4, 3, 6, 5
contrib = tf.contrib


def char_rnn(words, lengths):
    cell = contrib.rnn.DropoutWrapper(contrib.rnn.LayerNormBasicLSTMCell(UNITS, layer_norm=False), 0.8, 0.8)
    steps = tf.unstack(words, TIME, axis=1)
    outputs, _ = contrib.legacy_seq2seq.embedding_rnn_decoder(
        steps[:-1], cell.zero_state(BATCH, tf.float32), cell, SYMBOLS, UNITS
    )
    logits = contrib.layers.linear(tf.concat(outputs, 0), SYMBOLS)
    targets = tf.concat(steps[1:], 0)
    return contrib.legacy_seq2seq.sequence_loss([logits], [targets], [tf.ones_like(targets, tf.float32)])


def tagger(words, lengths):
    vectors = contrib.layers.dropout(contrib.layers.embed_sequence(words, SYMBOLS, UNITS), 0.8)
    cells = contrib.rnn.LSTMBlockCell(UNITS), contrib.rnn.LSTMBlockCell(UNITS)
    outputs, _ = tf.nn.bidirectional_dynamic_rnn(*cells, vectors, lengths, dtype=tf.float32)
    scores = contrib.layers.linear(tf.concat(outputs, 2), 3)
    return -tf.reduce_mean(contrib.crf.crf_log_likelihood(scores, words % 3, lengths)[0])


def translator(words, lengths):
    seq2seq, table = contrib.seq2seq, tf.get_variable("table", [SYMBOLS, UNITS])
    vectors = tf.nn.embedding_lookup(table, words)
    memory = contrib.layers.fully_connected(vectors, UNITS)
    attention = seq2seq.BahdanauAttention(UNITS, memory, lengths)
    cell = seq2seq.AttentionWrapper(contrib.rnn.GRUBlockCell(UNITS), attention, UNITS)
    first = cell.zero_state(tf.size(lengths), tf.float32).clone(cell_state=memory[:, 0])
    helper = seq2seq.ScheduledEmbeddingTrainingHelper(vectors, lengths, table, 0.5)
    outputs, _, _ = seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, first, tf.layers.Dense(SYMBOLS)))
    return seq2seq.sequence_loss(outputs.rnn_output, words, tf.sequence_mask(lengths, dtype=tf.float32))


def autoencoder(words, lengths):
    d, pixels = contrib.distributions, tf.to_float(words % 2)
    spread = contrib.layers.fully_connected(pixels, 2, tf.nn.softplus)
    posterior = d.MultivariateNormalDiag(contrib.layers.linear(pixels, 2), spread)
    code = posterior.sample()
    choice = d.RelaxedOneHotCategorical(0.5, contrib.layers.linear(code, 3)).sample()
    picture = d.Independent(d.Bernoulli(contrib.layers.linear(tf.concat([code, choice], 1), TIME)), 1)
    prior = d.MultivariateNormalDiag(tf.zeros(2), tf.ones(2))
    return tf.reduce_mean(posterior.log_prob(code) - prior.log_prob(code) - picture.log_prob(pixels))


def train(model, optimizer, time):
    tf.reset_default_graph()
    tf.set_random_seed(7)
    words, lengths = tf.placeholder(tf.int32, [None, time]), tf.placeholder(tf.int32, [None])
    loss = model(words, lengths)
    step = optimizer.minimize(loss)
    late_draw = tf.random_uniform([])
    random = np.random.RandomState(0)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        losses = []
        for _ in range(STEPS):
            feeds = {words: random.randint(SYMBOLS, size=(BATCH, TIME)), lengths: [TIME, 2, TIME, 1]}
            losses.append(float(session.run([loss, step], feeds)[0]))
        return {"losses": losses, "late_draw": float(session.run(late_draw))}


if __name__ == "__main__":
    results = {
        "char_rnn": train(char_rnn, tf.train.AdamOptimizer(0.05), TIME),
        "tagger": train(tagger, contrib.opt.LazyAdamOptimizer(0.05), None),
        "translator": train(translator, tf.train.GradientDescentOptimizer(0.5), None),
        "autoencoder": train(autoencoder, contrib.opt.NadamOptimizer(0.05), TIME),
    }
    print(json.dumps(results))
