"""The parts of `tf.contrib` that live on in tf-slim: layers, slim, framework, losses and metrics."""

from tf1compat.legacy.blocks import Block

_LAYERS = "contrib.layers.python.layers"
_FRAMEWORK = "contrib.framework.python"
_FRAMEWORK_OPS = ["tf_slim.ops.arg_scope", "tf_slim.ops.variables"]

BLOCKS = [
    Block(
        at_start="tf1compat._tf.v2.slim:bridge",
        modules={
            "contrib.layers": ["tf_slim.layers"],
            _LAYERS: ["tf_slim.layers"],
            "contrib.slim": ["tf_slim", "tf.contrib.layers"],
            "contrib.slim.python.slim": ["tf_slim"],
            "contrib.framework": _FRAMEWORK_OPS,
            f"{_FRAMEWORK}.ops": [*_FRAMEWORK_OPS, "tf_slim.ops"],
            "contrib.losses": ["tf_slim.losses"],
            "contrib.metrics": ["tf_slim.metrics"],
        },
        names={"contrib.framework.nest": "tf.python.util.nest"},
    ),
]
