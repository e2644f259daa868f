"""`tf.contrib.gan`."""
