"""The only package that touches `tensorflow.python` or TensorFlow's underscore attributes.

Importing it imports TensorFlow. `tf` is the real module and `v1` the real `tensorflow.compat.v1`.
Modules under `v2/` can be loaded on TensorFlow 2 only.
"""

from tf1compat._tf.loading import load_tensorflow

tf = load_tensorflow()
v1 = tf.compat.v1

#: True on real TensorFlow 1.15, where most of the old API needs no restoring.
IS_TF1: bool = tf.__version__.startswith("1.")
