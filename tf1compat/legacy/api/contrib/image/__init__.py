"""`tf.contrib.image` and `tf.contrib.resampler`."""
