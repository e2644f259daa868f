# oracle: 1.15
# tf.contrib.training.HParams and the log likelihood and decoder of tf.contrib.crf.
import json

import tensorflow as tf

hparams = tf.contrib.training.HParams(stay=1.0, tags=2).parse("stay=0.5")
scores = tf.constant([[[1.0, 0.0], [0.2, 0.9], [0.4, 0.3]]])
moves = hparams.stay * tf.eye(hparams.tags)
lengths = tf.constant([3])
likelihood, _ = tf.contrib.crf.crf_log_likelihood(scores, tf.constant([[0, 1, 1]]), lengths, moves)
path, _ = tf.contrib.crf.crf_decode(scores, moves, lengths)
with tf.Session() as sess:
    print(json.dumps({"likelihood": likelihood.eval().tolist(), "path": path.eval().tolist()}))
