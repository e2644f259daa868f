"""`tf.keras` and its private paths, from tf-keras."""

from tf1compat.legacy.blocks import Block

BLOCKS = [
    Block(modules={"keras": ["tf_keras.api._v1.keras"], "contrib.keras": ["tf.keras"]}),
]
