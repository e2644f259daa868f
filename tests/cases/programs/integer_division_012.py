# oracle: 0.12
# Integer div and mod truncate toward zero, as in C.
import json

import tensorflow as tf

offsets = tf.constant([-7, 7, -1])
sess = tf.Session()
quotient, remainder, by_operator = sess.run([tf.div(offsets, 2), tf.mod(offsets, 3), offsets // 2])
print(json.dumps({"div": quotient.tolist(), "mod": remainder.tolist(), "operator": by_operator.tolist()}))
