"""`tf.keras.losses`, and how they are weighted."""

from typing import Optional, Union

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import backend, broadcast_weights, losses, losses_utils
from tf1compat.aliases import Tensor
from tf1compat.legacy.api.keras import restore_order
from tf1compat.patching import restore_member
from tf1compat.signatures import OldSignature

# Models are compiled with this name, and saved models hold it.
restore_member(losses, "cosine_proximity", losses.cosine_similarity)
restore_order(losses.BinaryCrossentropy.__init__, losses.CategoricalCrossentropy.__init__, without="axis")
restore_order(losses.SparseCategoricalCrossentropy.__init__, without="ignore_class")
wraps_calls(losses.KLDivergence.__init__)(OldSignature(defaults={"name": "kullback_leibler_divergence"}))
wraps_calls(losses.LogCosh.__init__)(OldSignature(defaults={"name": "logcosh"}))


@replaces(losses.cosine_similarity)
def cosine_similarity(y_true: Tensor, y_pred: Tensor, axis: int = -1) -> Tensor:
    """Return the cosine, as 1.14 and 1.15 did. Earlier releases and tf-keras return its negative."""
    cosine = tf.reduce_sum(tf.nn.l2_normalize(y_true, axis) * tf.nn.l2_normalize(y_pred, axis), axis)
    return cosine if changes.KERAS_COSINE_POSITIVE.happened else -cosine


@replaces(losses.huber)
def huber(y_true: Tensor, y_pred: Tensor, delta: float = 1.0) -> Tensor:
    """Return one loss for each element, where tf-keras takes a mean over the last axis."""
    error = tf.abs(tf.subtract(tf.cast(y_pred, backend.floatx()), tf.cast(y_true, backend.floatx())))
    within = tf.minimum(error, delta)
    return tf.add(tf.multiply(0.5, tf.multiply(within, within)), tf.multiply(delta, tf.subtract(error, within)))


@replaces(losses.mean_absolute_percentage_error)
def mean_absolute_percentage_error(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Clip the divisor at epsilon, where tf-keras takes a maximum."""
    y_pred = tf.convert_to_tensor(y_pred)
    y_true = tf.cast(y_true, y_pred.dtype)
    return 100.0 * tf.reduce_mean(tf.abs((y_true - y_pred) / _positive(tf.abs(y_true))), -1)


@replaces(losses.mean_squared_logarithmic_error)
def mean_squared_logarithmic_error(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Clip the values at epsilon, where tf-keras takes a maximum."""
    y_pred = tf.convert_to_tensor(y_pred)
    logarithms = [tf.math.log(_positive(values) + 1.0) for values in (y_pred, tf.cast(y_true, y_pred.dtype))]
    return tf.reduce_mean(tf.math.squared_difference(*logarithms), -1)


def _positive(values: Tensor) -> Tensor:
    return backend.clip(values, backend.epsilon(), None)


@replaces(losses.categorical_hinge)
def categorical_hinge(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Give no gradient where the hinge is exactly zero."""
    y_pred = tf.convert_to_tensor(y_pred)
    y_true = tf.cast(y_true, y_pred.dtype)
    right, best_wrong = tf.reduce_sum(y_true * y_pred, -1), tf.reduce_max((1.0 - y_true) * y_pred, -1)
    return tf.maximum(tf.constant(0, y_pred.dtype), best_wrong - right + 1.0)


@replaces(losses.categorical_crossentropy)
def categorical_crossentropy(
    y_true: Tensor, y_pred: Tensor, from_logits: bool = False, label_smoothing: Union[float, Tensor] = 0, axis: int = -1
) -> Tensor:
    """Smooth the labels with the size of the second dimension as the number of classes, even for sequences."""
    y_pred = tf.convert_to_tensor(y_pred)
    labels, share = tf.cast(y_true, y_pred.dtype), tf.convert_to_tensor(label_smoothing, y_pred.dtype)

    def smoothed() -> Tensor:
        classes = tf.cast(tf.shape(labels)[1], labels.dtype)
        return labels * (1.0 - share) + share / classes

    targets = tf.__internal__.smart_cond.smart_cond(share, smoothed, lambda: labels)
    return backend.categorical_crossentropy(targets, y_pred, from_logits, axis)


@replaces(losses.LossFunctionWrapper.call)
def call_with_shapes_as_given(loss: losses.LossFunctionWrapper, y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Call the function as it is. tf-keras first squeezes the arguments to one rank, and applies AutoGraph."""
    return loss.fn(y_true, y_pred, **loss._fn_kwargs)


@replaces(losses.Loss.__call__)
def ignore_masks(loss: losses.Loss, y_true: Tensor, y_pred: Tensor, sample_weight: Optional[Tensor] = None) -> Tensor:
    """Average over all elements. tf-keras looks for a mask on `y_pred`, and averages over the unmasked ones."""
    with tf.name_scope(loss._name_scope):
        return losses_utils.compute_weighted_loss(loss.call(y_true, y_pred), sample_weight, loss._get_reduction())


@replaces(losses_utils.compute_weighted_loss)
def compute_weighted_loss(
    losses: Tensor,
    sample_weight: Optional[Tensor] = None,
    reduction: str = losses_utils.ReductionV2.SUM_OVER_BATCH_SIZE,
    name: Optional[str] = None,
) -> Tensor:
    """Weight the losses in float32, after broadcasting the weights to their shape."""
    losses_utils.ReductionV2.validate(reduction)
    if reduction == losses_utils.ReductionV2.AUTO:
        reduction = losses_utils.ReductionV2.SUM_OVER_BATCH_SIZE
    with tf.name_scope(name or "weighted_loss"):
        # Estimators read this to scale the loss for their replicas.
        v1.get_default_graph()._last_loss_reduction = reduction
        losses = tf.convert_to_tensor(losses)
        values, _, weights = losses_utils.squeeze_or_expand_dimensions(
            tf.cast(losses, tf.float32), None, tf.cast(1.0 if sample_weight is None else sample_weight, tf.float32)
        )
        weighted = tf.multiply(values, broadcast_weights(weights, values))
        return tf.cast(losses_utils.reduce_weighted_loss(weighted, reduction), losses.dtype)
