"""`tf.layers`, from tf-keras. Its classes derive from those of `tf.keras.layers`, whose repairs apply too."""

from tf1compat.legacy.registry import import_after, register
from tf1compat.name_tables import NameTable

_LAYERS = "tf_keras.src.legacy_tf_layers"
_MODULES = ("base", "convolutional", "core", "normalization", "pooling")

import_after("tf_keras", ".old_ops")
register(
    NameTable(
        on_first_use="..keras:repair",
        modules={
            "layers": ["tf_keras.api._v1.keras.__internal__.legacy.layers"],
            "python.layers.layers": ["tf.layers"],
            **{f"python.layers.{name}": [f"{_LAYERS}.{name}"] for name in _MODULES},
        },
        names={"python.layers.base.InputSpec": "tf.layers.InputSpec"},
    ),
    # Gone before 1.15.
    NameTable(names={"layers.Input": "tf.keras.Input", "python.layers.base._Layer": "tf.layers.Layer"}, on_tf1=True),
)
