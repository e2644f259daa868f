"""The recorder, which also runs where nothing of ours is installed, as on Python 2.7 or with TensorFlow 0.12.

These modules therefore import only the standard library, NumPy, one another, and the few shared modules that
`recording.travelling` lists. They keep to the syntax that `recording.python2` can lower. They cannot go through
`tf1compat._tf`, so they use the graph objects that they are given, including a few private attributes that every
release has.
"""
