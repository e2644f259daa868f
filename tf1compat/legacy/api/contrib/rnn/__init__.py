"""`tf.contrib.rnn`: the cells that `tf.nn.rnn_cell` lacks, with the variable names that their checkpoints have."""
