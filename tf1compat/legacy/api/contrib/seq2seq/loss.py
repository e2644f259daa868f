"""The weighted cross-entropy of a batch of sequences."""

from typing import Any, List, Optional

from tf1compat.legacy.api.contrib.loss_functions import cross_entropy
from tf1compat.legacy.api.contrib.shapes import of_rank
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15

__all__ = ["sequence_loss"]


@op_count_of_1_15
def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Any = None,
    name: Optional[str] = None,
) -> Any:
    """An average divides by the sum of the weights, and a "sum" by the number of them that are not zero."""
    if callable(sum_over_timesteps):  # The place of softmax_loss_function up to 1.13.
        sum_over_timesteps, softmax_loss_function = False, sum_over_timesteps
    logits, targets, weights = (
        of_rank(logits, "logits", 3),
        of_rank(targets, "targets", 2),
        of_rank(weights, "weights", 2),
    )
    averaged = [axis for axis, wanted in enumerate((average_across_batch, average_across_timesteps)) if wanted]
    summed = [axis for axis, wanted in enumerate((sum_over_batch, sum_over_timesteps)) if wanted]
    if set(averaged) & set(summed):
        raise ValueError("sequence_loss cannot both average and sum over one axis; pass average_across_...=False")
    with tf1.name_scope(name, "sequence_loss"):
        rows = tf1.reshape(logits, [-1, tf1.shape(logits)[2]])
        losses = cross_entropy(softmax_loss_function, tf1.reshape(targets, [-1]), rows) * tf1.reshape(weights, [-1])
        axes: Optional[List[int]] = averaged or summed
        if axes == [0, 1]:
            axes = None
        else:
            losses = tf1.reshape(losses, tf1.shape(logits)[:2])
        if axes == []:
            return losses
        shares = tf1.reduce_sum(weights, axes) if averaged else tf1.cast(tf1.count_nonzero(weights, axes), losses.dtype)
        return tf1.div_no_nan(tf1.reduce_sum(losses, axes), shares)
