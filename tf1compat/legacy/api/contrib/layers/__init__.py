"""`tf.contrib.layers`: those of tf-slim, and the ones that it left out."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_LAYERS = [".encoders", ".scaling", ".columns", ".column_inputs", "tf_slim.layers", "tf_slim.layers.layers"]

register(
    NameTable(
        under="contrib.layers",
        on_first_use="..slim.repairs",
        modules={
            "": _LAYERS,
            "feature_column": [".columns"],
            "python.layers": _LAYERS,
            "python.layers.embedding_ops": [".encoders"],
            "python.layers.encoders": [".encoders"],
            "python.layers.feature_column": [".columns"],
            "python.layers.feature_column_ops": [".column_inputs"],
        },
    )
)
