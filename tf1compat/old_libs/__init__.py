"""What else old code lost: Python 2, and parts of NumPy, SciPy and the standard library. Only old code sees it."""
