"""The weighted cross-entropy of a batch of sequences."""

from typing import Any, Optional

from tf1compat.legacy.contrib.loss_functions import cross_entropy
from tf1compat.legacy.contrib.shapes import of_rank, size
from tf1compat.legacy.namespace import tf1

__all__ = ["sequence_loss"]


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
        flat = cross_entropy(
            softmax_loss_function, tf1.reshape(targets, [-1]), tf1.reshape(logits, [-1, size(logits, 2)])
        )
        losses = tf1.reshape(flat * tf1.reshape(weights, [-1]), [size(logits, 0), size(logits, 1)])
        axes = averaged or summed
        if not axes:
            return losses
        shares = weights if averaged else tf1.cast(tf1.not_equal(weights, 0), losses.dtype)
        return tf1.div_no_nan(tf1.reduce_sum(losses, axes), tf1.reduce_sum(shares, axes))
