"""`tf1compat record` and `tf1compat compare`: storing a program's run, and checking another run against it."""
