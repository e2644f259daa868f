"""A variational autoencoder on a dataset, with clipped gradients and averaged weights."""

import numpy as np
import tensorflow as tf

tf.set_random_seed(0)
np.random.seed(0)

data = np.random.RandomState(0).rand(64, 12).astype("float32")
x = tf.data.Dataset.from_tensor_slices(data).repeat().batch(8).make_one_shot_iterator().get_next()

weights = {
    "encoder": tf.Variable(tf.truncated_normal([12, 8], stddev=0.3)),
    "mean": tf.Variable(tf.truncated_normal([8, 2], stddev=0.3)),
    "log_variance": tf.Variable(tf.truncated_normal([8, 2], stddev=0.3)),
    "decoder": tf.Variable(np.random.randn(2, 24).astype("float32")),
}
bias = tf.Variable(tf.constant(0.1, shape=[8]))

hidden = tf.nn.softplus(tf.nn.xw_plus_b(x, weights["encoder"], bias))
mean = tf.matmul(hidden, weights["mean"])
log_variance = tf.matmul(hidden, weights["log_variance"])
z = mean + tf.exp(log_variance / 2) * tf.random_normal(tf.shape(mean))
logits = tf.matmul(z, weights["decoder"])[:, ::2]
reconstruction = tf.sigmoid(logits)

error = tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(labels=x, logits=logits), 1)
divergence = -0.5 * tf.reduce_sum(1 + log_variance - tf.square(mean) - tf.exp(log_variance), 1)
loss = tf.reduce_mean(error + divergence)

optimizer = tf.train.AdagradOptimizer(0.1)
clipped = [(tf.clip_by_value(g, -0.2, 0.2), v) for g, v in optimizer.compute_gradients(loss)]
with tf.control_dependencies([optimizer.apply_gradients(clipped)]):
    train = tf.train.ExponentialMovingAverage(0.9).apply([bias])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(reconstruction, {z: np.zeros((3, 2))})
    for _ in range(1000):
        sess.run(train)
