# oracle: 0.12, no flags
# Plainly 0.x code (tf.mul, tf.pack, concat(1, xs)); run with no --emulate.
import json

import tensorflow as tf

tf.set_random_seed(1)
w = tf.get_variable("w", [10, 1000])  # default initializer
y = tf.concat(0, [tf.mul(tf.constant([1]), 1), tf.pack([tf.div(-7, 2), tf.mod(-7, 2)])])
emb = tf.Variable([[1.0], [1.0]])
step = tf.train.AdagradOptimizer(1.0).minimize(tf.reduce_sum(tf.gather(emb, [0, 0])), var_list=[emb])
with tf.Session() as s:
    s.run(tf.initialize_all_variables())
    s.run(step)
    print(
        json.dumps(
            {
                "std": round(float(s.run(w).std()), 2),
                "ints": s.run(y).tolist(),
                "emb": round(float(s.run(emb)[0, 0]), 3),
            }
        )
    )
