"""`tf.contrib.factorization`."""
