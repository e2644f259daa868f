"""`tf.estimator`, from tensorflow-estimator, and the parts of `tf.contrib` around it."""

from tf1compat.legacy.blocks import Block

_ESTIMATOR = "tensorflow_estimator.python.estimator"

BLOCKS = [
    Block(
        at_start="tf1compat._tf.v2.estimator:bridge_if_broken",
        prepare="tf1compat._tf.v2.estimator:bridge",
        modules={
            "estimator": ["tensorflow_estimator._api.v1.estimator"],
            "python.estimator": [_ESTIMATOR],
            "contrib.tpu": ["tf.estimator.tpu", "tf.tpu"],
        },
    ),
]
