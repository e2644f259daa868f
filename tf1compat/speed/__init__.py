"""What makes `Session.run` fast: a cache of prepared calls, and the choice of each call's kernels and thread."""
