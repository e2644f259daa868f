"""`tf.losses` and `tf.metrics`."""

from tf1compat import changes
from tf1compat._tf import internals, swapping, v1
from tf1compat.aliases import Tensor
from tf1compat.legacy.known_differences import other_values
from tf1compat.legacy.seeds.op_counts import extra_ops, unknown_op_count


@swapping.replaces(internals.losses_impl._safe_mean, before=changes.LOSSES_DIV_NO_NAN)
def mean_of_losses(losses: Tensor, num_present: Tensor) -> Tensor:
    """Guard the division by the total weight with Select ops. Today it is a DivNoNan."""
    total = v1.reduce_sum(losses)
    any_present = v1.greater(num_present, 0)
    divisor = v1.where(v1.equal(num_present, 0), v1.ones_like(num_present), num_present)
    return v1.where(any_present, v1.div(total, divisor), v1.zeros_like(total), name="value")


unknown_op_count("losses.compute_weighted_loss", before=changes.OP_COUNTS_1_3)
unknown_op_count("losses.huber_loss", before=changes.OP_COUNTS_1_8)
unknown_op_count("losses.mean_pairwise_squared_error", before=changes.OP_COUNTS_1_15)
other_values("losses.mean_pairwise_squared_error", before=changes.PAIRWISE_ERROR_AS_TODAY)
extra_ops("losses.softmax_cross_entropy", -1, before=changes.OP_COUNTS_1_5)
# The rows of one call add up.
extra_ops("metrics.mean", 2, before=changes.OP_COUNTS_1_13)
extra_ops("metrics.mean", 2, before=changes.OP_COUNTS_1_6)
unknown_op_count("metrics.mean", before=changes.OP_COUNTS_1_1)
