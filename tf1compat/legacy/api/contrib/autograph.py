"""`tf.contrib.autograph`, which became `tf.autograph`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_NAMES = {
    **moved("", "tf.autograph", "to_code to_graph Feature=experimental.Feature"),
    **moved("", "tensorflow.python.autograph.impl.api", "convert do_not_convert"),
    **moved("", "tensorflow.python.autograph.lang.directives", "set_element_type set_loop_options"),
    "stack": "tensorflow.python.autograph.lang.special_functions:stack",
}
register(NameTable("contrib.autograph", _NAMES))
