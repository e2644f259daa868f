"""`tf.contrib.util`: reading tensors and graphs as protocol buffers."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = {
    **moved("", "tf", "constant_value=get_static_value make_ndarray make_tensor_proto"),
    **moved("", "tensorflow.python.framework.meta_graph", "ops_used_by_graph_def stripped_op_list_for_graph"),
}
register(NameTable("contrib.util", _NAMES))
