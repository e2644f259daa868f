"""The activations of `tf.contrib.nn` and `tf.contrib.sparsemax`."""

from typing import List, Optional

from tf1compat.aliases import Nested, Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15, other_op_count
from tf1compat.legacy.shapes import size

_SELU_FLOOR = -1.0507009873554805 * 1.6732632423543772


@op_count_of_1_15
def alpha_dropout(
    x: TensorLike,
    keep_prob: TensorLike,
    noise_shape: Optional[Shape] = None,
    seed: Optional[int] = None,
    name: Optional[str] = None,
) -> Tensor:
    """Drop values to SELU's floor, then restore zero mean and unit variance."""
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
def scaled_softplus(
    x: TensorLike, alpha: TensorLike, clip: Optional[TensorLike] = None, name: Optional[str] = None
) -> Tensor:
    with tf1.name_scope(name, "scaled_softplus"):
        y = alpha * tf1.nn.softplus(tf1.convert_to_tensor(x) / alpha)
        return y if clip is None else tf1.minimum(y, clip)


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


@other_op_count
def fwd_gradients(ys: Nested, xs: Nested, grad_xs: Nested = None, assert_unused: bool = False) -> List[Tensor]:
    """Return the derivatives of `ys` in the direction `grad_xs`, as the gradient of a gradient."""
    cotangents = [tf1.zeros_like(y) + float("nan") for y in ys]
    gradients = [None if it is None else tf1.convert_to_tensor(it) for it in tf1.gradients(ys, xs, cotangents)]
    return tf1.gradients(gradients, cotangents, grad_xs)
