"""Calling the `softmax_loss_function` that old code gives to a sequence loss."""

import inspect
from typing import Any

from tf1compat.legacy.ambiguity import means_0x
from tf1compat.legacy.namespace import tf1

_LABEL_NAMES = frozenset({"labels", "label", "targets", "target"})


def cross_entropy(loss_function: Any, labels: Any, logits: Any) -> Any:
    """Releases passed the two by keyword or in either order, so the function's own names decide where they can."""
    if loss_function is None:
        return tf1.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    parameters = inspect.signature(loss_function).parameters
    if {"labels", "logits"} <= set(parameters) or any(it.kind is it.VAR_KEYWORD for it in parameters.values()):
        return loss_function(labels=labels, logits=logits)
    is_label = [name in _LABEL_NAMES for name in list(parameters)[:2]]
    labels_first = is_label[0] if any(is_label) else not means_0x("a softmax_loss_function takes (labels, logits)")
    return loss_function(labels, logits) if labels_first else loss_function(logits, labels)
