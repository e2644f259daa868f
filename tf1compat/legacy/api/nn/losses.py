"""The losses of `tf.nn`, all of which took the network's output before the labels until 1.0, and `tf.nn.in_top_k`."""

from functools import partial
from typing import Any, Optional, Sequence

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import means_0x, saw_0x
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import extra_ops, lose_count, unknown_op_count
from tf1compat.signatures import Keywords, OldSignature, Wrapper


def _logits_first(options: str, original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take positional arguments as (logits, labels), as 0.x did. 1.x refused them; today labels come first."""
    order = "_sentinel labels logits"
    if args and args[0] is not None:
        saw_0x("a cross entropy with the positional arguments (logits, labels)")
        order = "logits labels"
    return OldSignature(f"{order} {options}", {"targets": "labels"}, ignored="_sentinel")(original, *args, **kwargs)


adapts("nn.sigmoid_cross_entropy_with_logits", on_tf1=True)(partial(_logits_first, "name"))
adapts("nn.softmax_cross_entropy_with_logits", on_tf1=True)(partial(_logits_first, "dim name axis"))
adapts("nn.sparse_softmax_cross_entropy_with_logits", on_tf1=True)(partial(_logits_first, "name"))


@swapping.replaces(v1.nn.softmax_cross_entropy_with_logits, before=changes.CROSS_ENTROPY_SCOPED)
def softmax_cross_entropy(
    labels: TensorLike = None, logits: TensorLike = None, dim: int = -1, name: Name = None, axis: Optional[int] = None
) -> Tensor:
    """Flatten both inputs to matrices, without a name scope and without stopping the gradient of the labels."""
    if dim != -1 or axis is not None or not tf.is_tensor(logits) or logits.dtype.size < 4:
        lose_count("softmax_cross_entropy_with_logits")
        return NotImplemented
    labels = v1.cast(v1.convert_to_tensor(labels), logits.dtype.base_dtype)
    rank, shape = v1.rank(logits), v1.shape(logits)
    matrices = [internals.nn_ops._flatten_outer_dims(tensor) for tensor in (logits, labels)]
    losses, _ = internals.gen_nn_ops.softmax_cross_entropy_with_logits(*matrices, name=name)
    losses = v1.reshape(losses, v1.slice(shape, [0], [v1.subtract(rank, 1)]))
    losses.set_shape(logits.shape[:-1])
    return losses


@swapping.replaces(v1.nn.sparse_softmax_cross_entropy_with_logits, before=changes.SPARSE_CROSS_ENTROPY_CHECKS)
def sparse_softmax_cross_entropy(labels: TensorLike = None, logits: TensorLike = None, name: Name = None) -> Tensor:
    """Flatten logits of a higher rank to a matrix, without asserting that the labels have their shape."""
    if not tf.is_tensor(logits) or logits.shape.ndims == 2 or logits.dtype == tf.float16:
        return NotImplemented
    with v1.name_scope(name, "SparseSoftmaxCrossEntropyWithLogits", [labels, logits]):
        labels = v1.convert_to_tensor(labels)
        labels_shape, shape, last = v1.shape(labels), v1.shape(logits), v1.rank(logits) - 1
        classes = shape[last] if changes.SPARSE_CROSS_ENTROPY_SLICES.happened else v1.gather(shape, last)
        matrix, flat_labels = v1.reshape(logits, [-1, classes]), v1.reshape(labels, [-1])
        losses, _ = internals.gen_nn_ops.sparse_softmax_cross_entropy_with_logits(matrix, flat_labels, name=name)
        losses = v1.reshape(losses, labels_shape)
        losses.set_shape(labels.shape)
        return losses


def _in_either_order(name: str, parameters_in_0x: str, output: str, labels: str) -> Wrapper:
    """Return a wrapper for a loss in which the parameters `output` and `labels` changed places."""
    place = parameters_in_0x.split().index(output)

    def adapt(original: Function, *args: Any, **kwargs: Any) -> Tensor:
        """Take the output before the labels, as 0.x did, if the dtypes or else the emulated version say so."""
        if _output_is_first(name, output, labels, args[place : place + 2], kwargs):
            return OldSignature(parameters_in_0x)(original, *args, **kwargs)
        return original(*args, **kwargs)

    return adapt


def _output_is_first(name: str, output: str, labels: str, pair: Sequence[TensorLike], kwargs: Keywords) -> bool:
    """Return whether the positional arguments `pair`, of which there may be fewer than two, start with the output."""
    if len(pair) < 2:
        first = bool(pair) and (labels in kwargs or "labels" in kwargs)
    elif _is_discrete(pair[0]) != _is_discrete(pair[1]):
        first = _is_discrete(pair[1])
    else:
        return means_0x(f"tf.nn.{name} takes these arguments as ({labels}, {output})")
    if first:
        saw_0x(f"{name} with {output} before {labels}")
    return first


def _is_discrete(value: TensorLike) -> bool:
    if isinstance(value, (tf.SparseTensor, v1.SparseTensorValue)):
        return True
    while isinstance(value, (list, tuple)) and value:
        value = value[0]
    dtype = getattr(value, "dtype", None)
    # A Python 1 stands for 1.0 as readily as for a class, so it is no evidence.
    return dtype is not None and (np.issubdtype(dtype, np.integer) if isinstance(dtype, np.dtype) else dtype.is_integer)


_SAMPLED = (
    "weights biases inputs labels num_sampled num_classes num_true sampled_values remove_accidental_hits "
    "partition_strategy name"
)
_CTC = "inputs labels sequence_length preprocess_collapse_repeated ctc_merge_repeated time_major"

for _name, _parameters, _output, _labels in (
    ("nce_loss", _SAMPLED, "inputs", "labels"),
    ("sampled_softmax_loss", _SAMPLED, "inputs", "labels"),
    ("ctc_loss", _CTC, "inputs", "labels"),
    ("log_poisson_loss", "log_input targets compute_full_loss name", "log_input", "targets"),
    ("weighted_cross_entropy_with_logits", "logits targets pos_weight name", "logits", "targets"),
):
    adapts(f"nn.{_name}", on_tf1=True)(_in_either_order(_name, _parameters, _output, _labels))
unknown_op_count("nn.nce_loss", "nn.sampled_softmax_loss", before=changes.OP_COUNTS_1_12)
unknown_op_count("nn.ctc_loss", before=changes.OP_COUNTS_1_0)
extra_ops("nn.in_top_k", -1, before=changes.OP_COUNTS_1_4)
