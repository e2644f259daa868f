"""`tf.contrib.graph_editor`: selecting, rewiring and copying parts of a graph that is being built."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules

_SELECTORS = "get_backward_walk_ops get_consuming_ops get_generating_ops get_tensors make_list_of_op make_list_of_t"
_NAMES = {
    **moved("", "tensorflow.python.ops.op_selector", _SELECTORS),
    "make_regex": "re:compile",
    "reroute_a2b_ts": ".rewiring:reroute_ts",  # Its name up to 0.12.
}
_MODULES = {
    "": [".selection", ".views", ".rewiring", ".copying"],
    **submodules("", "edit reroute select subgraph transform util", "tf.contrib.graph_editor"),
}
register(NameTable("contrib.graph_editor", _NAMES, _MODULES))
