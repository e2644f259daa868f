"""Training and validation towers of an RNN, with properties, a fed state and an assigned learning rate."""

import numpy as np
import tensorflow as tf
from common import OTHER, fixed, show


class Config(object):
    layers = 1 if OTHER else 2
    hidden = 5
    vocab = 7
    steps = 3
    batch = 2
    unrolled = OTHER


class Model(object):
    def __init__(self, is_training, config):
        self._input = tf.placeholder(tf.int32, [config.batch, config.steps])
        self._targets = tf.placeholder(tf.int32, [config.batch, config.steps])

        def make_cell():
            return tf.contrib.rnn.BasicLSTMCell(config.hidden, forget_bias=0.0, state_is_tuple=True)

        cell = tf.contrib.rnn.MultiRNNCell([make_cell() for _ in range(config.layers)], state_is_tuple=True)
        self._initial_state = cell.zero_state(config.batch, tf.float32)
        with tf.device("/cpu:0"):
            embedding = tf.get_variable("embedding", [config.vocab, config.hidden])
            inputs = tf.nn.embedding_lookup(embedding, self._input)
        if config.unrolled:
            outputs = []
            state = self._initial_state
            with tf.variable_scope("RNN"):
                for time_step in range(config.steps):
                    if time_step > 0:
                        tf.get_variable_scope().reuse_variables()
                    (cell_output, state) = cell(inputs[:, time_step, :], state)
                    outputs.append(cell_output)
            output = tf.concat(outputs, 1)
        else:
            output, state = tf.nn.dynamic_rnn(cell, inputs, initial_state=self._initial_state)
        softmax_w = tf.get_variable("softmax_w", [config.hidden, config.vocab])
        softmax_b = tf.get_variable("softmax_b", [config.vocab])
        logits = tf.nn.xw_plus_b(tf.reshape(output, [-1, config.hidden]), softmax_w, softmax_b)
        loss = tf.contrib.seq2seq.sequence_loss(
            tf.reshape(logits, [config.batch, config.steps, config.vocab]),
            self._targets,
            tf.ones([config.batch, config.steps]),
            average_across_timesteps=False,
        )
        self._cost = tf.reduce_sum(loss)
        self._final_state = state
        if not is_training:
            return

        self._lr = tf.Variable(0.0, trainable=False)
        tvars = tf.trainable_variables()
        grads, _ = tf.clip_by_global_norm(tf.gradients(self._cost, tvars), 1.0)
        optimizer = tf.train.GradientDescentOptimizer(self._lr)
        self._train_op = optimizer.apply_gradients(zip(grads, tvars), global_step=tf.train.get_or_create_global_step())
        self._new_lr = tf.placeholder(tf.float32, shape=[], name="new_learning_rate")
        self._lr_update = tf.assign(self._lr, self._new_lr)

    def assign_lr(self, session, lr_value):
        session.run(self._lr_update, feed_dict={self._new_lr: lr_value})

    @property
    def initial_state(self):
        return self._initial_state

    @property
    def cost(self):
        return self._cost

    @property
    def final_state(self):
        return self._final_state

    @property
    def lr(self):
        return self._lr

    @property
    def train_op(self):
        return self._train_op


def run_epoch(session, model, data, eval_op=None):
    """Runs the model on the given data."""
    costs = 0.0
    state = session.run(model.initial_state)
    fetches = {"cost": model.cost, "final_state": model.final_state}
    if eval_op is not None:
        fetches["eval_op"] = eval_op
    for x in data:
        feed_dict = {model._input: x[:, :-1], model._targets: x[:, 1:]}
        for i, (c, h) in enumerate(model.initial_state):
            feed_dict[c] = state[i].c
            feed_dict[h] = state[i].h
        vals = session.run(fetches, feed_dict)
        state = vals["final_state"]
        costs += vals["cost"]
    return costs


def main():
    data = np.random.RandomState(0).randint(7, size=(3, 2, 4))
    with tf.Graph().as_default():
        with tf.name_scope("Train"):
            with tf.variable_scope("Model", reuse=None, initializer=fixed):
                m = Model(is_training=True, config=Config())
            tf.summary.scalar("Training Loss", m.cost)
        with tf.name_scope("Valid"):
            with tf.variable_scope("Model", reuse=True, initializer=fixed):
                mvalid = Model(is_training=False, config=Config())
        results = []
        with tf.Session() as session:
            tf.global_variables_initializer().run()
            for epoch in range(2):
                m.assign_lr(session, 0.5**epoch)
                results.append(session.run(m.lr))
                results.append(run_epoch(session, m, data, eval_op=m.train_op))
                results.append(run_epoch(session, mvalid, data[::-1]))
    show(results)


if __name__ == "__main__":
    main()
