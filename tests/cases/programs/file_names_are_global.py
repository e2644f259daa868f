# oracle: 0.12
# The global initializer covers the variable of match_filenames_once.
import json

import tensorflow as tf

names = tf.train.match_filenames_once(__file__)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(json.dumps(len(sess.run(names))))
