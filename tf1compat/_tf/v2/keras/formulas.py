"""Losses, metrics and backend functions that give other numbers in tf-keras than they gave in 1.15."""

from typing import Any, Callable, Dict

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.v2.rerouting import replaces, surrounds

_backend = require("tf.keras", "tf_keras.src.backend")
_losses = require("tf.keras", "tf_keras.src.losses")
_Adagrad = require("tf.keras", "tf_keras.src.optimizers.legacy.adagrad:Adagrad")
_metrics = require("tf.keras", "tf_keras.src.metrics.confusion_metrics")

# Models are compiled with this name, and saved models hold it.
_losses.cosine_proximity = _losses.cosine_similarity


@surrounds(_losses.cosine_similarity)
def _cosine_with_its_sign(stock: Callable, *args: Any, **kwargs: Any) -> Any:
    return -stock(*args, **kwargs)


@replaces(_losses.huber)
def _huber_of_each_element(y_true: Any, y_pred: Any, delta: float = 1.0) -> Any:
    error = tf.abs(tf.cast(y_pred, _backend.floatx()) - tf.cast(y_true, _backend.floatx()))
    within = tf.minimum(error, delta)
    return 0.5 * (within * within) + delta * (error - within)


@surrounds(_losses.categorical_crossentropy)
def _smoothed_by_second_dimension(
    stock: Callable, y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0, axis: int = -1
) -> Any:
    """1.15 took the size of the second dimension for the number of classes, even for sequences."""
    if tf.is_tensor(label_smoothing) or label_smoothing:
        y_true = tf.cast(y_true, tf.convert_to_tensor(y_pred).dtype)
        y_true = y_true * (1.0 - label_smoothing) + label_smoothing / tf.cast(tf.shape(y_true)[1], y_true.dtype)
    return stock(y_true, y_pred, from_logits, axis=axis)


@replaces(_backend.batch_dot)
def _batch_dot_as_matmul(x: Any, y: Any, axes: Any = None) -> Any:
    """From rank 4 on, 1.15 took every leading dimension as a batch. tf-keras forms their outer product."""
    rank = x.shape.ndims
    if rank < 4 or rank != y.shape.ndims:
        return NotImplemented
    x_axis, y_axis = (rank - 1, rank - 2) if axes is None else (axes, axes) if isinstance(axes, int) else axes
    return tf.matmul(x, y, adjoint_a=x_axis != rank - 1, adjoint_b=y_axis == rank - 1)


@surrounds(_Adagrad.from_config.__func__)
def _adagrad_by_name_starts_at_zero(stock: Callable, cls: type, config: Dict[str, Any], **options: Any) -> Any:
    return stock(cls, {"initial_accumulator_value": 0.0, **config}, **options)


@replaces(_metrics.SensitivitySpecificityBase._find_max_under_constraint)
def _at_the_nearest_threshold(metric: Any, constrained: Any, dependent: Any, predicate: Any) -> Any:
    """1.15 reported the threshold that came nearest to the wanted rate, not the best one that reached it."""
    return dependent[v1.argmin(tf.abs(constrained - metric.value), output_type=tf.int32)]
