"""tf-keras announces at each call that the old API is deprecated, past TensorFlow's own switch for that."""

import warnings

from tf1compat._tf import tf
from tf1compat._tf.private import require

if not require("Hiding deprecation notices", "tensorflow.python.util.deprecation:_PRINT_DEPRECATION_WARNINGS"):
    warnings.filterwarnings("ignore", r"(The )?`(tf\.layers|tf\.nn|layer|Model|lr)\b.* (deprecated|will be removed)")
    tf.get_logger().addFilter(lambda record: "rnn_cell.MultiRNNCell` is deprecated" not in str(record.msg))
