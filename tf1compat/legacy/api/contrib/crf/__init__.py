"""`tf.contrib.crf`."""
