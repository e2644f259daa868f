"""The number of ops in `tf.metrics`."""

from tf1compat import changes
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count

# The rows of one call add up.
extra_ops("metrics.mean", 2, before=changes.OP_COUNTS_1_13)
extra_ops("metrics.mean", 2, before=changes.OP_COUNTS_1_6)
unknown_op_count("metrics.mean", before=changes.OP_COUNTS_1_1)
