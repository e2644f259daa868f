# oracle: 1.15
# Two shapes with an unknown size were never equal, so this block always projects its shortcut.
import json

import tensorflow as tf

x = tf.placeholder(tf.float32, [None, "3"])
y = tf.layers.dense(x, 3)
shortcut = tf.layers.dense(x, 3, name="projection") if x.get_shape() != y.get_shape() else x
answer = {
    "variables": [variable.op.name for variable in tf.global_variables()],
    "equal": [x.shape == other for other in (x.shape, y.shape, [None, 3], [2, 3])],
    "known": [x.shape[1:] == y.shape[1:], x.shape[1:] != [3], tf.TensorShape(None) == tf.TensorShape(None)],
    "truth": [bool(tf.Dimension(size)) for size in (None, 0, 2)],
    "merged": tf.keras.layers.add([shortcut, y]).shape.as_list(),
}
print(json.dumps(answer))
