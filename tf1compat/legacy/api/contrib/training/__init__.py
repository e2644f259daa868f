"""`tf.contrib.training`, apart from the loops that tf-slim ships."""
