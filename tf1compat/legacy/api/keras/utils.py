"""`tf.keras.utils`: the parameters that tf-keras moved or renamed. Also its notices of deprecation."""

import warnings

from tf_keras import utils

from tf1compat._tf import tf
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.keras import deprecation
from tf1compat.legacy.api.keras import restore_order
from tf1compat.signatures import OldSignature

restore_order(utils.plot_model, utils.model_to_dot, without="show_dtype")
wraps_calls(utils.GeneratorEnqueuer.__init__)(OldSignature(renamed={"sequence": "generator"}))


# Its notices that the old API is deprecated are hidden if TensorFlow's own are.
if not deprecation._PRINT_DEPRECATION_WARNINGS:
    warnings.filterwarnings("ignore", r"(The )?`(tf\.layers|tf\.nn|layer|Model|lr)\b.* (deprecated|will be removed)")
    tf.get_logger().addFilter(lambda record: "rnn_cell.MultiRNNCell` is deprecated" not in str(record.msg))
