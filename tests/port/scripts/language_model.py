"""An embedding, stacked cells with dropout, a state carried between batches, and clipped gradients."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)


class LanguageModel:
    def __init__(self, vocabulary, size, batch):
        self.words = tf.placeholder(tf.int32, [batch, None])
        self.targets = tf.placeholder(tf.int32, [batch, None])
        self.lengths = tf.placeholder(tf.int32, [batch])
        self.keep_prob = tf.placeholder(tf.float32)

        embedding = tf.get_variable("embedding", [vocabulary, size])
        inputs = tf.nn.embedding_lookup(embedding, self.words)
        cells = [tf.nn.rnn_cell.LSTMCell(size), tf.nn.rnn_cell.GRUCell(size)]
        cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.DropoutWrapper(it, 1.0, self.keep_prob) for it in cells])
        self.initial_state = cell.zero_state(batch, tf.float32)
        outputs, self.final_state = tf.nn.dynamic_rnn(cell, inputs, self.lengths, self.initial_state)
        logits = tf.layers.dense(outputs, vocabulary, name="softmax")
        self.probabilities = tf.nn.softmax(logits)

        mask = tf.sequence_mask(self.lengths, tf.shape(self.words)[1], tf.float32)
        self.loss = tf.losses.sparse_softmax_cross_entropy(self.targets, logits, mask)
        self.rate = tf.Variable(0.0, trainable=False)
        variables = tf.trainable_variables()
        gradients, _ = tf.clip_by_global_norm(tf.gradients(self.loss, variables), 0.1)
        self.train_op = tf.train.RMSPropOptimizer(self.rate, momentum=0.5).apply_gradients(zip(gradients, variables))


model = LanguageModel(11, 6, 4)
random = np.random.RandomState(0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(tf.assign(model.rate, 0.5))
    state = sess.run(model.initial_state)
    for _ in range(1000):
        text = random.randint(11, size=(4, 6))
        feed = {model.words: text[:, :-1], model.targets: text[:, 1:], model.lengths: [5, 3, 1, 4]}
        feed.update({model.keep_prob: 0.8, model.initial_state: state})
        loss, state, _ = sess.run([model.loss, model.final_state, model.train_op], feed)
