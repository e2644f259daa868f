"""`tf.contrib.nn`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature

_NAMES = {
    "deprecated_flipped_sigmoid_cross_entropy_with_logits": "tf.nn.sigmoid_cross_entropy_with_logits",
    "deprecated_flipped_softmax_cross_entropy_with_logits": "tf.nn.softmax_cross_entropy_with_logits",
    "deprecated_flipped_sparse_softmax_cross_entropy_with_logits": "tf.nn.sparse_softmax_cross_entropy_with_logits",
    **moved("", "tensorflow.python.ops.nn_ops", "conv1d_transpose nth_element"),
}
_FILES = "alpha_dropout cross_entropy scaled_softplus"
_MODULES = {"": [".activations"], **submodules("python.ops", _FILES, "tf.contrib.nn")}
_WRAPPERS = {
    "deprecated_flipped_sigmoid_cross_entropy_with_logits": OldSignature("logits targets name", {"targets": "labels"}),
    "deprecated_flipped_softmax_cross_entropy_with_logits": OldSignature("logits labels dim name"),
    "deprecated_flipped_sparse_softmax_cross_entropy_with_logits": OldSignature("logits labels name"),
}
register(NameTable("contrib.nn", _NAMES, _MODULES, _WRAPPERS))
