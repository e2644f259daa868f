"""The weighted cross-entropy of a batch of sequences."""

import inspect
from typing import List, Optional, Union

from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.ambiguity import means_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15
from tf1compat.legacy.shapes import of_rank

__all__ = ["sequence_loss"]

_LABEL_NAMES = frozenset({"labels", "label", "targets", "target"})


def cross_entropy(loss_function: Optional[Function], labels: Tensor, logits: Tensor) -> Tensor:
    """Call `loss_function`, or the sparse softmax cross-entropy if it is None.

    Releases passed the labels and logits by keyword or in either order, so the function's own names decide where they
    can.
    """
    if loss_function is None:
        return tf1.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    parameters = inspect.signature(loss_function).parameters
    takes_any_keyword = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    if takes_any_keyword or {"labels", "logits"} <= set(parameters):
        return loss_function(labels=labels, logits=logits)
    is_label = [name in _LABEL_NAMES for name in list(parameters)[:2]]
    labels_first = is_label[0] if any(is_label) else not means_0x("a softmax_loss_function takes (labels, logits)")
    return loss_function(labels, logits) if labels_first else loss_function(logits, labels)


@op_count_of_1_15
def sequence_loss(
    logits: Tensor,
    targets: Tensor,
    weights: Tensor,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: Union[bool, Function] = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Optional[Function] = None,
    name: Optional[str] = None,
) -> Tensor:
    """Return the weighted loss. An average divides by the sum of the weights, and a "sum" by how many are not zero."""
    if callable(sum_over_timesteps):  # The place of softmax_loss_function up to 1.13.
        softmax_loss_function = sum_over_timesteps
        sum_over_timesteps = False
    logits = of_rank(logits, "logits", 3)
    targets, weights = of_rank(targets, "targets", 2), of_rank(weights, "weights", 2)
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
