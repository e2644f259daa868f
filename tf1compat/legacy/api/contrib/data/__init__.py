"""`tf.contrib.data`."""
