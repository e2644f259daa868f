"""`tf1compat check`: what stands between old source and `tf1compat run`, found without running it."""
