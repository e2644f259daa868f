"""`tf.contrib.learn` and the MNIST reader of the tutorials."""
