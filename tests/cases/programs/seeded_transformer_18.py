# oracle: 1.8, no flags
# Seeded attention on a shuffled dataset, dated by its pin.
import json

import numpy as np
import tensorflow as tf

tf.set_random_seed(11)
data = (
    tf.data.Dataset.from_tensor_slices(np.random.RandomState(0).randint(1, 9, (12, 4)).astype(np.int32))
    .shuffle(12)
    .repeat()
    .batch(3)
)
ids = data.make_one_shot_iterator().get_next()
e = tf.layers.dropout(
    tf.nn.embedding_lookup(tf.get_variable("t", [9, 4], initializer=tf.contrib.layers.xavier_initializer()), ids) * 2,
    0.1,
    training=tf.convert_to_tensor(True),
)
q, k, v = [tf.concat(tf.split(tf.layers.dense(e, 4, tf.nn.relu), 2, axis=2), axis=0) for _ in range(3)]
att = tf.matmul(q, tf.transpose(k, [0, 2, 1])) / 2**0.5
mask = tf.tile(
    tf.expand_dims(tf.linalg.LinearOperatorLowerTriangular(tf.ones_like(att[0])).to_dense(), 0),
    [tf.shape(att)[0], 1, 1],
)
h = (
    tf.concat(
        tf.split(
            tf.matmul(
                tf.layers.dropout(
                    tf.nn.softmax(tf.where(tf.equal(mask, 0), tf.ones_like(att) * (-(2**32) + 1), att)),
                    0.1,
                    training=True,
                ),
                v,
            ),
            2,
            axis=0,
        ),
        axis=2,
    )
    + e
)
mean, var = tf.nn.moments(h, [-1], keep_dims=True)
logits = tf.layers.conv1d((h - mean) / (var + 1e-8) ** 0.5, 9, 1)
loss = tf.reduce_mean(
    tf.nn.softmax_cross_entropy_with_logits_v2(logits=logits, labels=0.9 * tf.one_hot(ids, 9) + 0.1 / 9)
)
step = tf.train.AdamOptimizer(0.01, 0.9, 0.98).minimize(loss, tf.train.get_or_create_global_step())
with tf.train.MonitoredTrainingSession() as s:
    print(json.dumps([float(s.run([loss, step])[0]) for _ in range(6)]))
