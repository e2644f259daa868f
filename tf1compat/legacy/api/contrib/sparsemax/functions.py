"""A sparse alternative to the softmax, and its loss."""

from typing import Optional

from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import size


@other_op_count
def sparsemax(logits: TensorLike, name: Optional[str] = None) -> Tensor:
    """Return the nearest point to each row whose entries are not negative and sum to 1."""
    with tf1.name_scope(name, "sparsemax"):
        logits = tf1.convert_to_tensor(logits)
        classes = size(logits, 1)
        counts = tf1.cast(tf1.range(1, classes + 1), logits.dtype)
        # The threshold that the k largest entries would need is greatest for the true support.
        thresholds = (tf1.cumsum(tf1.nn.top_k(logits, classes).values, axis=1) - 1) / counts
        return tf1.nn.relu(logits - tf1.reduce_max(thresholds, 1, keepdims=True))


@other_op_count
def sparsemax_loss(logits: TensorLike, sparsemax: Tensor, labels: TensorLike, name: Optional[str] = None) -> Tensor:
    with tf1.name_scope(name, "sparsemax_loss"):
        logits = tf1.convert_to_tensor(logits)

        def fit(probabilities: Tensor) -> Tensor:
            return tf1.reduce_sum(tf1.math.multiply_no_nan(logits - probabilities / 2, probabilities), 1)

        return fit(sparsemax) - fit(tf1.convert_to_tensor(labels, logits.dtype))
