"""`tf1compat setup`: building the virtual environment that an old repository needs."""
