"""`tf.contrib.legacy_seq2seq`, which was `tf.nn.seq2seq` in 0.12: models over lists of time steps."""
