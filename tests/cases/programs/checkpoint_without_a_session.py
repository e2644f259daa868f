# oracle: 1.15
# With no default session, tf.train.Checkpoint works in the session of Keras.
import json
import os
import tempfile

import tensorflow as tf

with tempfile.TemporaryDirectory() as folder:
    path = tf.train.Checkpoint().save(os.path.join(folder, "model"))
    print(json.dumps([os.path.basename(path), int(tf.train.load_variable(path, tf.train.list_variables(path)[-1][0]))]))
