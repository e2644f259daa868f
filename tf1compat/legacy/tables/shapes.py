"""Static shapes as TensorFlow 1 inferred them."""

from tf1compat.legacy.blocks import Block

BLOCKS = [Block(at_start="tf1compat._tf.v2.static_shapes:restore")]
