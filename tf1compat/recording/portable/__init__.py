"""The recorder, which also runs where nothing of ours is installed: on Python 3.6 and TensorFlow 0.12.

These modules therefore import only the standard library, NumPy, one another, and `errors`, `files` and
`locations`. They cannot go through `tf1compat._tf`, so they use the graph objects that they are handed,
including a few underscore attributes that every version has.
"""
