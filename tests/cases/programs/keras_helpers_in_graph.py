# oracle: 1.15
# tf.keras activations and seeded initialisers used on their own in session code.
import json

import tensorflow as tf

w = tf.get_variable("w", [2, 2], initializer=tf.keras.initializers.he_normal(seed=6))
gate = tf.keras.activations.hard_sigmoid(tf.constant([-2.0, 0.5, 2.5]))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    values = {"w": w.eval().tolist(), "gate": gate.eval().tolist()}
print(json.dumps(values))
