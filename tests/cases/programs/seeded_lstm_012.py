# oracle: 0.12, no flags
# A seeded language model with a stack of LSTM cells and dropout.
import json

import numpy as np
import tensorflow as tf

tf.set_random_seed(7)
rng = np.random.RandomState(1)
B, T, H, V = 3, 4, 5, 11
x = tf.placeholder(tf.int32, [B, T])
y = tf.placeholder(tf.int32, [B, T])
with tf.variable_scope("model", initializer=tf.random_uniform_initializer(-0.1, 0.1)):
    cell = tf.nn.rnn_cell.DropoutWrapper(
        tf.nn.rnn_cell.BasicLSTMCell(H, forget_bias=0.0, state_is_tuple=True), output_keep_prob=0.8
    )
    cell = tf.nn.rnn_cell.MultiRNNCell([cell] * 2, state_is_tuple=True)
    inputs = tf.nn.dropout(tf.nn.embedding_lookup(tf.get_variable("embedding", [V, H]), x), 0.8)
    state = initial = cell.zero_state(B, tf.float32)
    outputs = []
    with tf.variable_scope("RNN"):
        for t in range(T):
            if t > 0:
                tf.get_variable_scope().reuse_variables()
            o, state = cell(inputs[:, t, :], state)
            outputs.append(o)
    logits = tf.matmul(tf.reshape(tf.concat(1, outputs), [-1, H]), tf.get_variable("w", [H, V])) + tf.get_variable(
        "b", [V]
    )
cost = tf.reduce_sum(tf.nn.seq2seq.sequence_loss_by_example([logits], [tf.reshape(y, [-1])], [tf.ones([B * T])])) / B
grads, _ = tf.clip_by_global_norm(tf.gradients(cost, tf.trainable_variables()), 5)
train = tf.train.GradientDescentOptimizer(1.0).apply_gradients(zip(grads, tf.trainable_variables()))
with tf.Session() as s:
    s.run(tf.global_variables_initializer())
    print(
        json.dumps(
            [
                [
                    float(s.run([cost, train], {x: rng.randint(V, size=(B, T)), y: rng.randint(V, size=(B, T))})[0])
                    for _ in range(3)
                ],
                [v.name for v in tf.trainable_variables()],
            ]
        )
    )
