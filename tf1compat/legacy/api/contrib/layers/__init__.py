"""`tf.contrib.layers`: those of tf-slim, and the ones that it left out."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_LAYERS = [".encoders", ".scaling", ".columns", ".column_inputs", "tf_slim.layers", "tf_slim.layers.layers"]
_SAFE_LOOKUP = "tf.nn.safe_embedding_lookup_sparse"
_NAMES = {
    "safe_embedding_lookup_sparse": _SAFE_LOOKUP,
    "SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY": 0xDECAFCAFFE,
}
_FILES = {
    **submodules("", "embedding_ops encoders", ".encoders"),
    "feature_column": [".columns"],
    "feature_column_ops": [".column_inputs"],
}

register(
    NameTable("contrib.layers", _NAMES, {"": _LAYERS, "feature_column": [".columns"]}, on_first_use="..slim.repairs"),
    NameTable("contrib.layers.python.layers", _NAMES, {"": _LAYERS, **_FILES}, on_first_use="..slim.repairs"),
    NameTable("contrib.layers", modules=submodules("python.ops", "sparse_feature_cross_op sparse_ops", ".sparse")),
    NameTable("contrib.layers.python.layers.embedding_ops", {"safe_embedding_lookup_sparse": _SAFE_LOOKUP}),
)
