"""The recorder, which also runs where nothing of ours is installed, as on Python 3.6 with TensorFlow 0.12.

These modules therefore import only the standard library, NumPy, one another, and the few shared modules that
`tests/recording/test_recorder_imports.py` lists. They cannot go through `tf1compat._tf`, so they use the graph objects
that they are given, including a few private attributes that every release has.
"""
