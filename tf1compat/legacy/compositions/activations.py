"""Activation functions."""

from typing import Any

from tf1compat._tf import tf, v1
from tf1compat._tf.v2.rerouting import replaces
from tf1compat.legacy.compositions import changes


@replaces(v1.nn.leaky_relu, before=changes.LEAKY_RELU_OP)
def leaky_relu(features: Any, alpha: Any = 0.2, name: Any = None) -> Any:
    with v1.name_scope(name, "LeakyRelu", [features, alpha]) as scope:
        features = v1.convert_to_tensor(features, name="features")
        if features.dtype.is_integer:
            features = v1.cast(features, tf.float32)
        alpha = v1.convert_to_tensor(alpha, features.dtype.base_dtype, "alpha")
        return v1.maximum(alpha * features, features, name=scope if changes.LEAKY_RELU_NAMED.happened else None)
