"""tf-slim on today's TensorFlow."""

from typing import Any, Dict

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.v2 import keras
from tf1compat._tf.v2.bridges import Bridge
from tf1compat.proxies import overlay


def _stand_ins() -> Dict[str, Any]:
    keras.repair()
    control_flow = {name: getattr(v1, name) for name in ("Assert", "case", "cond", "while_loop")}
    overlays = [
        overlay(require("slim", "tensorflow.python.framework.ops"), IndexedSlices=tf.IndexedSlices, Tensor=tf.Tensor),
        overlay(require("slim", "tensorflow.python.ops.array_ops"), stack=v1.stack, unstack=v1.unstack),
        overlay(require("slim", "tensorflow.python.ops.control_flow_ops"), **control_flow),
        overlay(require("slim", "tensorflow.python.ops.variable_scope"), variable=v1.Variable),
    ]
    # TensorFlow keeps a frozen copy of some layers. tf-keras has them all, and those are the ones in `tf.layers`.
    layers = {
        "convolutional": require("slim", "tf_keras.src.legacy_tf_layers.convolutional"),
        "core": require("slim", "tf_keras.src.legacy_tf_layers.core"),
        "normalization": require("slim", "tf_keras.src.legacy_tf_layers.normalization"),
        "pooling": require("slim", "tf_keras.src.legacy_tf_layers.pooling"),
    }
    return {
        **{overlay.__name__: overlay for overlay in overlays},
        **{f"tensorflow.python.layers.{name}": module for name, module in layers.items()},
    }


bridge = Bridge("tf_slim", _stand_ins).attach
