"""An encoder and a decoder with attention, which is trained on true inputs and then decodes greedily or by beams."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show
from tensorflow.contrib import rnn, seq2seq

WORDS, UNITS, BEAMS = 7, 4, 3


class Translator:
    def __init__(self):
        self.source = tf.placeholder(tf.int32, [None, None])
        self.lengths = tf.placeholder(tf.int32, [None])
        rows = tf.shape(self.source)[0]
        with tf.variable_scope("translator", initializer=lambda shape, **_: 4 * fixed(shape)):
            self.embeddings = tf.get_variable("embeddings", [WORDS, 3])
            embedded = tf.nn.embedding_lookup(self.embeddings, self.source)
            memory, forward, _ = rnn.stack_bidirectional_dynamic_rnn(
                [rnn.GRUCell(UNITS)], [rnn.GRUCell(UNITS)], embedded, dtype=tf.float32, sequence_length=self.lengths
            )
            projection = tf.layers.Dense(WORDS, kernel_initializer=fixed)

            with tf.variable_scope("decode"):
                cell = self.attending(memory, self.lengths)
                state = cell.zero_state(rows, tf.float32).clone(cell_state=forward[0])
                helper = seq2seq.TrainingHelper(embedded, self.lengths)
                decoder = seq2seq.BasicDecoder(cell, helper, state, projection)
                outputs, _, _ = seq2seq.dynamic_decode(decoder, impute_finished=True)
            weights = tf.sequence_mask(self.lengths, dtype=tf.float32)
            self.loss = seq2seq.sequence_loss(outputs.rnn_output, self.source, weights)

            with tf.variable_scope("decode", reuse=True):
                starts = tf.fill([rows], 1)
                if OTHER:
                    cell = self.attending(seq2seq.tile_batch(memory, BEAMS), seq2seq.tile_batch(self.lengths, BEAMS))
                    state = cell.zero_state(rows * BEAMS, tf.float32)
                    state = state.clone(cell_state=seq2seq.tile_batch(forward[0], BEAMS))
                    decoder = seq2seq.BeamSearchDecoder(cell, self.embeddings, starts, 2, state, BEAMS, projection, 0.6)
                    found, _, self.found_lengths = seq2seq.dynamic_decode(decoder, maximum_iterations=5)
                    self.found = found.predicted_ids
                else:
                    cell = self.attending(memory, self.lengths)
                    helper = seq2seq.GreedyEmbeddingHelper(self.embeddings, starts, 2)
                    decoder = seq2seq.BasicDecoder(cell, helper, cell.zero_state(rows, tf.float32), projection)
                    found, _, self.found_lengths = seq2seq.dynamic_decode(decoder, maximum_iterations=5)
                    self.found = found.sample_id
        self.train = tf.train.AdamOptimizer(0.05).minimize(self.loss)

    def attending(self, memory, lengths):
        if OTHER:
            attention = seq2seq.BahdanauAttention(UNITS, memory, lengths, normalize=True)
        else:
            attention = seq2seq.LuongAttention(UNITS, memory, lengths, scale=True)
        return seq2seq.AttentionWrapper(rnn.GRUCell(UNITS), attention, 5)


model = Translator()
feeds = {model.source: np.array([[3, 4, 5, 2], [6, 2, 0, 0]]), model.lengths: [4, 2]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = [sess.run([model.train, model.loss], feeds)[1] for _ in range(6)]
    show(losses, *sess.run([model.found, model.found_lengths], feeds))
