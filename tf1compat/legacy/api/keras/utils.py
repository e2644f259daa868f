"""`tf.keras.utils`: the parameters that tf-keras moved or renamed."""

from tf_keras import utils

from tf1compat._tf.swapping import wraps_calls
from tf1compat.legacy.api.keras.members import restore_order
from tf1compat.signatures import OldSignature

restore_order(utils.plot_model, utils.model_to_dot, without="show_dtype")
wraps_calls(utils.GeneratorEnqueuer.__init__)(OldSignature(renamed={"sequence": "generator"}))
