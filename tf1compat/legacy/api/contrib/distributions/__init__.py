"""`tf.contrib.distributions`: the commonly used distributions that `tf.distributions` lacks."""
