# oracle: 1.15
# slim layers under an arg_scope with an op-seeded Xavier initialiser and a weight penalty.
import json

import tensorflow as tf
import tensorflow.contrib.slim as slim

image = tf.reshape(tf.range(9.0) / 9, [1, 3, 3, 1])
with slim.arg_scope(
    [slim.conv2d, slim.fully_connected],
    weights_regularizer=slim.l2_regularizer(0.1),
    weights_initializer=tf.contrib.layers.xavier_initializer(seed=9),
):
    y = slim.fully_connected(slim.flatten(slim.conv2d(image, 2, 2)), 2, activation_fn=None)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(
        json.dumps(
            {
                "y": y.eval().tolist(),
                "penalty": float(tf.losses.get_regularization_loss().eval()),
                "names": [v.op.name for v in tf.global_variables()],
            }
        )
    )
