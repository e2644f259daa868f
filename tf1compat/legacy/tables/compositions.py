"""The ops that old TensorFlow built for each call."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(on_import=".compositions.start:start"),
)
