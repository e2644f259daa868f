# oracle: 1.15
# An override of "Add" applies to tf.add but not to the + operator, which already made AddV2 in 1.15.
import json

import tensorflow as tf


@tf.RegisterGradient("DampBranch")
def damp_branch(op, upstream):
    return upstream, 0.1 * upstream


skip, branch = tf.constant([1.0, 2.0]), tf.constant([3.0, 4.0])
with tf.get_default_graph().gradient_override_map({"Add": "DampBranch"}):
    by_function = tf.add(skip, branch)
    by_operator = skip + branch
with tf.Session() as sess:
    print(
        json.dumps(
            {
                "function": sess.run(tf.gradients(by_function, branch))[0].tolist(),
                "operator": sess.run(tf.gradients(by_operator, branch))[0].tolist(),
            }
        )
    )
