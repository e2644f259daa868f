"""`tf.distributions`."""

from tf1compat import changes
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import unknown_op_count
from tf1compat.name_tables import NameTable

_BIJECTORS = {
    "Bijector": "tf.python.ops.distributions.bijector.Bijector",
    "Identity": "tf.python.ops.distributions.identity_bijector.Identity",
}
register(NameTable(under="distributions.bijectors", names=_BIJECTORS, on_tf1=True))
unknown_op_count("distributions.Categorical.__init__", before=changes.OP_COUNTS_1_8)
