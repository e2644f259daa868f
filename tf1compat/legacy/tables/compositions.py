"""The ops that old TensorFlow built for each call."""

from tf1compat.legacy.blocks import Block

BLOCKS = [
    Block(at_start=".compositions.start:start"),
]
