# oracle: 1.15
# Density estimation with two masked autoregressive flows from contrib.distributions.
import json

import numpy as np
import tensorflow as tf

tfd = tf.contrib.distributions
tfb = tfd.bijectors


def flow():
    return tfb.MaskedAutoregressiveFlow(
        shift_and_log_scale_fn=tfb.masked_autoregressive_default_template(hidden_layers=[4])
    )


rng = np.random.RandomState(17)
density = tfd.TransformedDistribution(
    distribution=tfd.MultivariateNormalDiag(loc=tf.zeros([2])),
    bijector=tfb.Chain([flow(), tfb.Permute([1, 0]), flow()]),
)
loss = -tf.reduce_mean(density.log_prob(tf.constant(rng.randn(10, 2) * [1, 3], tf.float32)))
step = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    for variable in tf.trainable_variables():
        variable.load(0.3 * rng.randn(*variable.shape.as_list()))
    losses = []
    for _ in range(3):
        losses.append(float(sess.run(loss)))
        sess.run(step)
print(json.dumps({"losses": losses}))
