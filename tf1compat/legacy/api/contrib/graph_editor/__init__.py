"""`tf.contrib.graph_editor`: selecting, rewiring and copying parts of a graph that is being built."""
