"""What `tf.contrib` added to `tf.estimator`."""
