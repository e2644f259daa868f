"""Losses, all of which took the network's output before the labels until 1.0."""

from typing import Any

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function
from tf1compat.legacy.early.ambiguity import means_0x, saw_0x
from tf1compat.signatures import Keywords, OldSignature, Wrapper


def _cross_entropy(options: str) -> Wrapper:
    """1.x refused positional arguments, so any that are given are in the order of 0.x.

    TensorFlow 2 accepts them again, labels first.
    """
    in_0x = OldSignature(f"logits labels {options}", renamed={"targets": "labels"})
    in_1x = OldSignature(f"_sentinel labels logits {options}", renamed={"targets": "labels"}, ignored="_sentinel")

    def adapt(function: Function, *args: Any, **kwargs: Any) -> Any:
        if args and args[0] is not None:
            saw_0x("a cross entropy with the positional arguments (logits, labels)")
            return in_0x(function, *args, **kwargs)
        return in_1x(function, *args, **kwargs)

    return adapt


cross_entropy = _cross_entropy("name")
softmax_cross_entropy = _cross_entropy("dim name axis")


def _output_first(what: str, output: str, labels: str, pair: tuple, kwargs: Keywords) -> bool:
    """Whether the positional arguments `pair`, of which there may be fewer than two, start with the output."""
    if len(pair) < 2:
        first = bool(pair) and (labels in kwargs or "labels" in kwargs)
    elif _is_discrete(pair[0]) != _is_discrete(pair[1]):
        first = _is_discrete(pair[1])
    else:
        return means_0x(f"tf.nn.{what} takes these arguments as ({labels}, {output})")
    if first:
        saw_0x(f"{what} with {output} before {labels}")
    return first


def _is_discrete(value: Any) -> bool:
    if isinstance(value, (tf.SparseTensor, v1.SparseTensorValue)):
        return True
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    dtype = getattr(value, "dtype", None)
    # A Python 1 stands for 1.0 as readily as for a class, so it is no evidence.
    return dtype is not None and (np.issubdtype(dtype, np.integer) if isinstance(dtype, np.dtype) else dtype.is_integer)


def _swapped(what: str, parameters_in_0x: str, output: str, labels: str) -> Wrapper:
    """For a loss in which `output` and `labels` changed places, and whose calls 1.x did not refuse."""
    place = parameters_in_0x.split().index(output)

    def adapt(function: Function, *args: Any, **kwargs: Any) -> Any:
        if _output_first(what, output, labels, args[place : place + 2], kwargs):
            return OldSignature(parameters_in_0x)(function, *args, **kwargs)
        return function(*args, **kwargs)

    return adapt


_SAMPLED = (
    "weights biases inputs labels num_sampled num_classes num_true sampled_values remove_accidental_hits "
    "partition_strategy name"
)
nce_loss = _swapped("nce_loss", _SAMPLED, "inputs", "labels")
sampled_softmax_loss = _swapped("sampled_softmax_loss", _SAMPLED, "inputs", "labels")
ctc_loss = _swapped(
    "ctc_loss",
    "inputs labels sequence_length preprocess_collapse_repeated ctc_merge_repeated time_major",
    "inputs",
    "labels",
)
log_poisson_loss = _swapped("log_poisson_loss", "log_input targets compute_full_loss name", "log_input", "targets")
weighted_cross_entropy = _swapped(
    "weighted_cross_entropy_with_logits", "logits targets pos_weight name", "logits", "targets"
)
