"""The ops that old TensorFlow built for each call."""

from tf1compat.changes import FLOOR_DIVISION
from tf1compat.legacy.blocks import Block

BLOCKS = [
    Block(at_start=".compositions.start:start"),
    Block(before=FLOOR_DIVISION.since, names={"mod": "tensorflow.python.ops.gen_math_ops:mod"}),
]
