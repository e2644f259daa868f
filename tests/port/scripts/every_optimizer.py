"""Each optimizer and schedule of tf.train, on dense and on sparse gradients."""

import tensorflow as tf
from tensorflow import train

tf.set_random_seed(0)

words = tf.placeholder(tf.int64, [None])
table = tf.get_variable("table", [9, 3])
mixing = tf.get_variable("mixing", [3, 3])
biases = tf.get_variable("biases", [9])
hidden = tf.matmul(tf.nn.embedding_lookup(table, words), mixing)
loss = tf.reduce_mean(tf.nn.nce_loss(table, biases, words[:, None] + 1, hidden, 2, 9))

step = tf.Variable(0, trainable=False, name="step")
optimizers = [
    train.GradientDescentOptimizer(train.piecewise_constant(step, [1, 10], [0.1, 0.05, 0.01])),
    train.MomentumOptimizer(train.polynomial_decay(0.1, step, 15), 0.9),
    train.AdamOptimizer(train.cosine_decay(0.1, step, 30), epsilon=0.01),
    train.RMSPropOptimizer(train.inverse_time_decay(0.1, step, 2, 0.5), momentum=0.3, epsilon=0.1, centered=True),
    train.AdagradOptimizer(train.natural_exp_decay(0.1, step, 9, 0.5)),
    train.AdadeltaOptimizer(1.0, epsilon=1e-3),
    train.FtrlOptimizer(0.1, l1_regularization_strength=0.01, l2_regularization_strength=0.02),
    train.ProximalAdagradOptimizer(0.1, l1_regularization_strength=0.01),
    train.ProximalGradientDescentOptimizer(0.1, 0.01, 0.02),
]
updates = [optimizer.minimize(loss, step) for optimizer in optimizers]

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for batch in ([0, 1, 1], [2, 0, 5]):
        for update in updates:
            sess.run(update, {words: batch})
