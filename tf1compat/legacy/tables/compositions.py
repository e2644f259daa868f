"""The ops that old TensorFlow built for each call."""

from tf1compat.changes import FLOOR_DIVISION
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(on_import=".compositions.start:start"),
    NameTable(before=FLOOR_DIVISION, names={"mod": "tensorflow.python.ops.gen_math_ops:mod"}),
)
