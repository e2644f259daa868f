"""Keras's losses, and how they are weighted."""

from typing import Any, Optional, Union

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces
from tf1compat.versions import Change

_COSINE_POSITIVE = Change("1.14", "the cosine loss is the cosine, not its negative")

_backend = require("tf.keras", "tf_keras.src.backend")
_losses: Any = require("tf.keras", "tf_keras.src.losses")
_weighting = require("tf.keras", "tf_keras.src.utils.losses_utils")
_broadcast_weights = require("tf.keras", "tensorflow.python.ops.weights_broadcast_ops:broadcast_weights")

# Models are compiled with this name, and saved models hold it.
_losses.cosine_proximity = _losses.cosine_similarity


@replaces(_losses.cosine_similarity)
def _cosine_with_its_sign(y_true: tf.Tensor, y_pred: tf.Tensor, axis: int = -1) -> tf.Tensor:
    cosine = tf.reduce_sum(tf.nn.l2_normalize(y_true, axis) * tf.nn.l2_normalize(y_pred, axis), axis)
    return cosine if _COSINE_POSITIVE.happened else -cosine


@replaces(_losses.huber)
def _huber_of_each_element(y_true: tf.Tensor, y_pred: tf.Tensor, delta: float = 1.0) -> tf.Tensor:
    error = tf.abs(tf.subtract(tf.cast(y_pred, _backend.floatx()), tf.cast(y_true, _backend.floatx())))
    within = tf.minimum(error, delta)
    return tf.add(tf.multiply(0.5, tf.multiply(within, within)), tf.multiply(delta, tf.subtract(error, within)))


@replaces(_losses.mean_absolute_percentage_error)
def _percentage_error(y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    y_pred = tf.convert_to_tensor(y_pred)
    y_true = tf.cast(y_true, y_pred.dtype)
    return 100.0 * tf.reduce_mean(tf.abs((y_true - y_pred) / _positive(tf.abs(y_true))), -1)


@replaces(_losses.mean_squared_logarithmic_error)
def _logarithmic_error(y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    y_pred = tf.convert_to_tensor(y_pred)
    logarithms = [tf.math.log(_positive(values) + 1.0) for values in (y_pred, tf.cast(y_true, y_pred.dtype))]
    return tf.reduce_mean(tf.math.squared_difference(*logarithms), -1)


def _positive(values: tf.Tensor) -> tf.Tensor:
    return _backend.clip(values, _backend.epsilon(), None)


@replaces(_losses.categorical_hinge)
def _hinge_that_is_flat_at_zero(y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    y_pred = tf.convert_to_tensor(y_pred)
    y_true = tf.cast(y_true, y_pred.dtype)
    right, best_wrong = tf.reduce_sum(y_true * y_pred, -1), tf.reduce_max((1.0 - y_true) * y_pred, -1)
    return tf.maximum(tf.constant(0, y_pred.dtype), best_wrong - right + 1.0)


@replaces(_losses.categorical_crossentropy)
def _smoothed_by_second_dimension(
    y_true: tf.Tensor,
    y_pred: tf.Tensor,
    from_logits: bool = False,
    label_smoothing: Union[float, tf.Tensor] = 0,
    axis: int = -1,
) -> tf.Tensor:
    """Take the size of the second dimension for the number of classes, even for sequences."""
    y_pred = tf.convert_to_tensor(y_pred)
    labels, share = tf.cast(y_true, y_pred.dtype), tf.convert_to_tensor(label_smoothing, y_pred.dtype)

    def smoothed() -> tf.Tensor:
        classes = tf.cast(tf.shape(labels)[1], labels.dtype)
        return labels * (1.0 - share) + share / classes

    targets = tf.__internal__.smart_cond.smart_cond(share, smoothed, lambda: labels)
    return _backend.categorical_crossentropy(targets, y_pred, from_logits, axis)


@replaces(_losses.LossFunctionWrapper.call)
def _call_with_shapes_as_given(loss: _losses.LossFunctionWrapper, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    """Call the function as it is. tf-keras first squeezes the arguments to one rank, and applies AutoGraph."""
    return loss.fn(y_true, y_pred, **loss._fn_kwargs)


@replaces(_losses.Loss.__call__)
def _ignore_masks(
    loss: _losses.Loss, y_true: tf.Tensor, y_pred: tf.Tensor, sample_weight: Optional[tf.Tensor] = None
) -> tf.Tensor:
    """Average over all elements. tf-keras looks for a mask on `y_pred`, and averages over the unmasked ones."""
    with tf.name_scope(loss._name_scope):
        return _weighting.compute_weighted_loss(loss.call(y_true, y_pred), sample_weight, loss._get_reduction())


@replaces(_weighting.compute_weighted_loss)
def _weigh_in_float32(
    losses: tf.Tensor,
    sample_weight: Optional[tf.Tensor] = None,
    reduction: str = _weighting.ReductionV2.SUM_OVER_BATCH_SIZE,
    name: Optional[str] = None,
) -> tf.Tensor:
    """Broadcast the weights to the shape of the losses, multiply, and reduce."""
    _weighting.ReductionV2.validate(reduction)
    if reduction == _weighting.ReductionV2.AUTO:
        reduction = _weighting.ReductionV2.SUM_OVER_BATCH_SIZE
    with tf.name_scope(name or "weighted_loss"):
        # Estimators read this to scale the loss for their replicas.
        v1.get_default_graph()._last_loss_reduction = reduction
        losses = tf.convert_to_tensor(losses)
        values, _, weights = _weighting.squeeze_or_expand_dimensions(
            tf.cast(losses, tf.float32), None, tf.cast(1.0 if sample_weight is None else sample_weight, tf.float32)
        )
        weighted = tf.multiply(values, _broadcast_weights(weights, values))
        return tf.cast(_weighting.reduce_weighted_loss(weighted, reduction), losses.dtype)
