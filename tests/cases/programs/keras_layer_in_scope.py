# oracle: 1.15
# A tf.keras layer called inside variable scopes: variable names, collection and regularisation loss.
import json

import tensorflow as tf

with tf.variable_scope("encoder"):
    layer = tf.keras.layers.Dense(2, kernel_initializer="ones", kernel_regularizer=tf.keras.regularizers.l2(0.5))
    y = layer(tf.constant([[1.0, 2.0]]))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(
        json.dumps(
            {
                "y": y.eval().tolist(),
                "penalty": float(sess.run(tf.add_n(layer.losses))),
                "names": [v.op.name for v in tf.trainable_variables("encoder")],
            }
        )
    )
