"""`tf.contrib.nn` and `tf.contrib.sparsemax`."""

from typing import Any, Optional

from tf1compat.legacy.api.contrib.shapes import size
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15, other_op_count

__all__ = [
    "alpha_dropout",
    "deprecated_flipped_sigmoid_cross_entropy_with_logits",
    "deprecated_flipped_softmax_cross_entropy_with_logits",
    "deprecated_flipped_sparse_softmax_cross_entropy_with_logits",
    "scaled_softplus",
]

_SELU_FLOOR = -1.0507009873554805 * 1.6732632423543772


@op_count_of_1_15
def alpha_dropout(
    x: Any, keep_prob: Any, noise_shape: Any = None, seed: Optional[int] = None, name: Optional[str] = None
) -> Any:
    """Dropout for SELU: drops to its floor, then restores zero mean and unit variance."""
    if not tf1.is_tensor(keep_prob) and not 0 < keep_prob <= 1:
        raise ValueError(f"keep_prob must be above 0 and at most 1, not {keep_prob}")
    with tf1.name_scope(name, "alpha_dropout"):
        x = tf1.convert_to_tensor(x)
        keep = tf1.convert_to_tensor(keep_prob, x.dtype)
        if tf1.get_static_value(keep) == 1:
            return x
        noise = tf1.random_uniform(tf1.shape(x) if noise_shape is None else noise_shape, dtype=x.dtype, seed=seed)
        kept = tf1.cast(noise >= 1 - keep, x.dtype)
        dropped = x * kept + _SELU_FLOOR * (1 - kept)
        scale = (keep + keep * (1 - keep) * _SELU_FLOOR**2) ** -0.5
        return scale * dropped + -scale * _SELU_FLOOR * (1 - keep)


@other_op_count
def scaled_softplus(x: Any, alpha: Any, clip: Any = None, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "scaled_softplus"):
        y = alpha * tf1.nn.softplus(tf1.convert_to_tensor(x) / alpha)
        return y if clip is None else tf1.minimum(y, clip)


def deprecated_flipped_softmax_cross_entropy_with_logits(
    logits: Any, labels: Any, dim: int = -1, name: Optional[str] = None
) -> Any:
    return tf1.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits, dim=dim, name=name)


def deprecated_flipped_sparse_softmax_cross_entropy_with_logits(
    logits: Any, labels: Any, name: Optional[str] = None
) -> Any:
    return tf1.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits, name=name)


def deprecated_flipped_sigmoid_cross_entropy_with_logits(logits: Any, targets: Any, name: Optional[str] = None) -> Any:
    return tf1.nn.sigmoid_cross_entropy_with_logits(labels=targets, logits=logits, name=name)


@other_op_count
def sparsemax(logits: Any, name: Optional[str] = None) -> Any:
    """The nearest point to each row whose entries are not negative and sum to 1."""
    with tf1.name_scope(name, "sparsemax"):
        logits = tf1.convert_to_tensor(logits)
        classes = size(logits, 1)
        counts = tf1.cast(tf1.range(1, classes + 1), logits.dtype)
        # The threshold that the k largest entries would need is greatest for the true support.
        thresholds = (tf1.cumsum(tf1.nn.top_k(logits, classes).values, axis=1) - 1) / counts
        return tf1.nn.relu(logits - tf1.reduce_max(thresholds, 1, keepdims=True))


@other_op_count
def sparsemax_loss(logits: Any, sparsemax: Any, labels: Any, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "sparsemax_loss"):
        logits = tf1.convert_to_tensor(logits)

        def fit(probabilities: Any) -> Any:
            return tf1.reduce_sum(tf1.math.multiply_no_nan(logits - probabilities / 2, probabilities), 1)

        return fit(sparsemax) - fit(tf1.convert_to_tensor(labels, logits.dtype))
