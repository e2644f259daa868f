# oracle: 1.4
# tf.flags before absl: _parse_flags, the __flags dictionary, and assignment to a flag never defined.
import json

import tensorflow as tf

tf.flags.DEFINE_float("rate", 0.25, "step size")
tf.flags.DEFINE_integer("epochs", 3, "passes over the data")
FLAGS = tf.flags.FLAGS
FLAGS._parse_flags()
FLAGS.steps = FLAGS.epochs * 10
print(json.dumps(dict(FLAGS.__flags)))
