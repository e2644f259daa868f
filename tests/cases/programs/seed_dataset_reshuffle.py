# oracle: 1.15
# The order of a seeded Dataset.shuffle that is repeated for two epochs.
import json

import tensorflow as tf

data = tf.data.Dataset.range(6).shuffle(6, seed=4).repeat(2).batch(6)
batch = data.make_one_shot_iterator().get_next()
with tf.Session() as sess:
    first_epoch = sess.run(batch).tolist()
    second_epoch = sess.run(batch).tolist()
print(json.dumps({"first_epoch": first_epoch, "second_epoch": second_epoch}))
