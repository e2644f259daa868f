"""`tf.contrib.distribute`."""
