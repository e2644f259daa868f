"""The ops that old TensorFlow built for each call."""

from tf1compat.legacy.blocks import Block
from tf1compat.legacy.compositions.changes import FLOOR_DIVISION

BLOCKS = [
    Block(at_start=".compositions.start:start"),
    Block(before=FLOOR_DIVISION.since, names={"mod": "tensorflow.python.ops.gen_math_ops:mod"}),
]
