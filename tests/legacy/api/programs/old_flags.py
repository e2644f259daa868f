"""What `tf.flags` allowed before absl."""

import json
import pickle

import tensorflow as tf

flags = tf.app.flags
flags.DEFINE_integer("epochs", 3, "passes over the data")
flags.DEFINE_integer("limit", float("inf"), "examples to use")
flags.DEFINE_string(flag_name="seed", default_value=7, docstring="not a string by default")
flags.DEFINE_float("rate", "0.25", "given as text")
flags.DEFINE_boolean("shuffle", True, "whether to shuffle")
FLAGS = flags.FLAGS


def main(argv):
    FLAGS.steps = FLAGS.epochs * 10
    FLAGS.__dict__["__flags"].update(rate=FLAGS.rate * 2)
    stored = pickle.loads(pickle.dumps(FLAGS.__dict__["__flags"]))
    seen = {"flags": stored, "argv": argv[1:], "parsed": FLAGS.__parsed, "has": hasattr(FLAGS, "other")}
    print(json.dumps(seen, sort_keys=True))


tf.app.run()
