"""tf-slim on today's TensorFlow."""

import tf_slim  # noqa: F401

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.v2.overlays import overlay, rebind

_LOST_NAMES = {
    require("tf.contrib.slim", "tensorflow.python.framework.ops"): {
        "IndexedSlices": tf.IndexedSlices,
        "Tensor": tf.Tensor,
    },
    require("tf.contrib.slim", "tensorflow.python.ops.array_ops"): {"stack": v1.stack, "unstack": v1.unstack},
    require("tf.contrib.slim", "tensorflow.python.ops.control_flow_ops"): {
        name: getattr(v1, name) for name in ("Assert", "case", "cond", "while_loop")
    },
    require("tf.contrib.slim", "tensorflow.python.ops.variable_scope"): {"variable": v1.Variable},
}

# TensorFlow keeps a frozen copy of some layers. tf-keras has all of them, and they are the ones behind `tf.layers`.
_LAYERS = {
    require("tf.contrib.slim", "tensorflow.python.layers.convolutional"): require(
        "tf.contrib.slim", "tf_keras.src.legacy_tf_layers.convolutional"
    ),
    require("tf.contrib.slim", "tensorflow.python.layers.core"): require(
        "tf.contrib.slim", "tf_keras.src.legacy_tf_layers.core"
    ),
    require("tf.contrib.slim", "tensorflow.python.layers.normalization"): require(
        "tf.contrib.slim", "tf_keras.src.legacy_tf_layers.normalization"
    ),
    require("tf.contrib.slim", "tensorflow.python.layers.pooling"): require(
        "tf.contrib.slim", "tf_keras.src.legacy_tf_layers.pooling"
    ),
}


def bridge() -> None:
    overlay("tf_slim", _LOST_NAMES)
    rebind("tf_slim", _LAYERS)
