"""`tf.contrib.model_pruning`: masking a model's smallest weights, more and more as it trains."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_COLLECTIONS = "MASK_COLLECTION MASKED_WEIGHT_COLLECTION MASKED_WEIGHT_NAME THRESHOLD_COLLECTION WEIGHT_COLLECTION"
_MODULES = {
    "": [".layers", ".masks", ".pruning"],
    **submodules(
        "python", "layers.layers layers.rnn_cells learning pruning strip_pruning_vars_lib", "tf.contrib.model_pruning"
    ),
}
register(NameTable("contrib.model_pruning", moved("python.layers.core_layers", ".masks", _COLLECTIONS), _MODULES))
