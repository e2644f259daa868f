"""What tf-keras and tf-slim lack of `tf.layers`, the RNN cells and `tf.contrib.layers`."""
