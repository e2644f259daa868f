"""Hides tf-keras's notices that the old API is deprecated, if TensorFlow's own are hidden."""

import warnings

from tf1compat._tf import tf
from tf1compat._tf.v2.keras import deprecation

if not deprecation._PRINT_DEPRECATION_WARNINGS:
    warnings.filterwarnings("ignore", r"(The )?`(tf\.layers|tf\.nn|layer|Model|lr)\b.* (deprecated|will be removed)")
    tf.get_logger().addFilter(lambda record: "rnn_cell.MultiRNNCell` is deprecated" not in str(record.msg))
