"""`tf.contrib.seq2seq`: dynamic decoding, attention and beam search."""
