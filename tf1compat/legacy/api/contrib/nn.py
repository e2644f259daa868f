"""The activations and losses of `tf.contrib.nn` and `tf.contrib.sparsemax`."""

from typing import List, Optional, Tuple

from tf1compat.aliases import Nested, Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import op_count_of_1_15, other_op_count
from tf1compat.legacy.shapes import size
from tf1compat.signatures import OldSignature, wrapped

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
    if isinstance(keep_prob, (int, float)) and not 0 < keep_prob <= 1:
        raise ValueError(f"keep_prob must be above 0 and at most 1, not {keep_prob}")
    with tf1.name_scope(name, "alpha_dropout"):
        x = tf1.convert_to_tensor(x)
        keep = tf1.convert_to_tensor(keep_prob, x.dtype)
        keep.shape.assert_has_rank(0)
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
def rank_sampled_softmax_loss(
    weights: Nested,
    biases: Nested,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_resampled: int,
    num_classes: int,
    num_true: int,
    sampled_values: Optional[Tuple[TensorLike, ...]],
    resampling_temperature: TensorLike,
    remove_accidental_hits: bool,
    partition_strategy: str,
    name: Optional[str] = None,
) -> Tensor:
    """Return the sampled softmax loss over those of the sampled classes that the batch makes most likely."""
    if not num_resampled < num_sampled <= num_classes or partition_strategy not in ("div", "mod"):
        raise ValueError("this loss needs num_resampled < num_sampled <= num_classes, and the strategy 'div' or 'mod'")
    with tf1.name_scope(name, "rank_sampled_softmax_loss"):
        classes, true_counts, counts = sampled_values or tf1.nn.learned_unigram_candidate_sampler(
            labels, num_true, num_sampled, True, num_classes
        )
        kernel, offsets = (tf1.nn.embedding_lookup(part, classes, partition_strategy) for part in (weights, biases))
        logits = tf1.matmul(kernel, inputs, transpose_b=True) + tf1.reshape(offsets, [-1, 1])
        best = tf1.nn.top_k(tf1.reduce_logsumexp(logits / resampling_temperature, 1), num_resampled).indices
        kept = tf1.to_int64(tf1.gather(classes, best)), true_counts, tf1.gather(counts, best)
        return tf1.nn.sampled_softmax_loss(
            weights,
            biases,
            labels,
            inputs,
            num_resampled,
            num_classes,
            num_true,
            kept,
            remove_accidental_hits,
            partition_strategy,
        )


sampled_sparse_softmax_loss = wrapped(
    tf1.nn.sampled_softmax_loss,
    OldSignature("_ _ _ _ _ _ sampled_values remove_accidental_hits partition_strategy name"),
)


@other_op_count
def fwd_gradients(ys: Nested, xs: Nested, grad_xs: Nested = None, assert_unused: bool = False) -> List[Tensor]:
    """Return the derivatives of `ys` in the direction `grad_xs`, as the gradient of a gradient."""
    cotangents = [tf1.zeros_like(y) + float("nan") for y in ys]
    gradients = [None if it is None else tf1.convert_to_tensor(it) for it in tf1.gradients(ys, xs, cotangents)]
    return tf1.gradients(gradients, cotangents, grad_xs)
