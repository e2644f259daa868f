"""The three `tf.nn.*_cross_entropy_with_logits` whose arguments 1.x took by keyword only."""

from typing import Any, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_nn_ops, nn_ops
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import saw_0x
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import lose_count
from tf1compat.signatures import OldSignature, Wrapper


def _logits_first(options: str) -> Wrapper:
    in_0x = OldSignature(f"logits labels {options}", renamed={"targets": "labels"})
    in_1x = OldSignature(f"_sentinel labels logits {options}", renamed={"targets": "labels"}, ignored="_sentinel")

    def adapt(original: Function, *args: Any, **kwargs: Any) -> Tensor:
        """Take positional arguments as (logits, labels), as 0.x did. 1.x refused them; today labels come first."""
        if args and args[0] is not None:
            saw_0x("a cross entropy with the positional arguments (logits, labels)")
            return in_0x(original, *args, **kwargs)
        return in_1x(original, *args, **kwargs)

    return adapt


adapts("nn.sigmoid_cross_entropy_with_logits", on_tf1=True)(_logits_first("name"))
adapts("nn.softmax_cross_entropy_with_logits", on_tf1=True)(_logits_first("dim name axis"))
adapts("nn.sparse_softmax_cross_entropy_with_logits", on_tf1=True)(_logits_first("name"))


@replaces(v1.nn.softmax_cross_entropy_with_logits, before=changes.CROSS_ENTROPY_SCOPED)
def softmax_cross_entropy(
    labels: TensorLike = None, logits: TensorLike = None, dim: int = -1, name: Name = None, axis: Optional[int] = None
) -> Tensor:
    """Flatten both inputs to matrices, without a name scope and without stopping the gradient of the labels."""
    if dim != -1 or axis is not None or not tf.is_tensor(logits) or logits.dtype.size < 4:
        lose_count("softmax_cross_entropy_with_logits")
        return NotImplemented
    labels = v1.cast(v1.convert_to_tensor(labels), logits.dtype.base_dtype)
    rank, shape = v1.rank(logits), v1.shape(logits)
    matrices = [nn_ops._flatten_outer_dims(tensor) for tensor in (logits, labels)]
    losses, _ = gen_nn_ops.softmax_cross_entropy_with_logits(*matrices, name=name)
    losses = v1.reshape(losses, v1.slice(shape, [0], [v1.subtract(rank, 1)]))
    losses.set_shape(logits.shape[:-1])
    return losses


@replaces(v1.nn.sparse_softmax_cross_entropy_with_logits, before=changes.SPARSE_CROSS_ENTROPY_CHECKS)
def sparse_softmax_cross_entropy(labels: TensorLike = None, logits: TensorLike = None, name: Name = None) -> Tensor:
    """Flatten logits of a higher rank to a matrix, without asserting that the labels have their shape."""
    if not tf.is_tensor(logits) or logits.shape.ndims == 2 or logits.dtype == tf.float16:
        return NotImplemented
    with v1.name_scope(name, "SparseSoftmaxCrossEntropyWithLogits", [labels, logits]):
        labels = v1.convert_to_tensor(labels)
        labels_shape, shape, last = v1.shape(labels), v1.shape(logits), v1.rank(logits) - 1
        classes = shape[last] if changes.SPARSE_CROSS_ENTROPY_SLICES.happened else v1.gather(shape, last)
        matrix, flat_labels = v1.reshape(logits, [-1, classes]), v1.reshape(labels, [-1])
        losses, _ = gen_nn_ops.sparse_softmax_cross_entropy_with_logits(matrix, flat_labels, name=name)
        losses = v1.reshape(losses, labels_shape)
        losses.set_shape(labels.shape)
        return losses
