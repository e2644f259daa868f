"""`tf.contrib.all_reduce`, which lives on in `tf.distribute`'s private modules."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

register(
    NameTable(
        "contrib.all_reduce",
        modules={"": ["tensorflow.python.distribute.v1.all_reduce"], "python.all_reduce": ["tf.contrib.all_reduce"]},
    )
)
