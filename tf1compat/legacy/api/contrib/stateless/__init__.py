"""`tf.contrib.stateless`."""
