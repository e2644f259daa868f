"""`tf.contrib.opt` and `tf.contrib.mixed_precision`: the optimizers that `tf.train` lacks."""
