"""Keras's metrics."""

from typing import Any, Callable, Dict, Optional, Sequence

from tf1compat._tf import tf, v1
from tf1compat._tf.private import require
from tf1compat._tf.swapping import replaces, wraps_calls

_backend = require("tf.keras", "tf_keras.src.backend")
_metrics: Any = require("tf.keras", "tf_keras.src.metrics")
_counting = require("tf.keras", "tf_keras.src.utils.metrics_utils")
_same_rank = require("tf.keras", "tf_keras.src.utils.losses_utils:squeeze_or_expand_dimensions")
_broadcast_weights = require("tf.keras", "tensorflow.python.ops.weights_broadcast_ops:broadcast_weights")

#: For each cell of the confusion matrix, whether the label and the prediction are positive.
_CELLS = {
    _counting.ConfusionMatrix.TRUE_POSITIVES: (True, True),
    _counting.ConfusionMatrix.FALSE_NEGATIVES: (True, False),
    _counting.ConfusionMatrix.FALSE_POSITIVES: (False, True),
    _counting.ConfusionMatrix.TRUE_NEGATIVES: (False, False),
}

#: The old names of functions that were renamed. They are the keys of a model's history.
_OLD_NAMES = {
    "cosine_similarity": "cosine_proximity",
    "huber": "huber_loss",
    "kl_divergence": "kullback_leibler_divergence",
    "log_cosh": "logcosh",
}


@wraps_calls(require("tf.keras", "tf_keras.src.engine.training_utils_v1:get_metric_name"))
def _old_name(original: Callable, metric: object, weighted: bool = False) -> str:
    name = original(metric, False)
    if isinstance(metric, str) or getattr(metric, "__module__", None) == "tf_keras.src.losses":
        name = _OLD_NAMES.get(name, name)
    return f"weighted_{name}" if weighted else name


@replaces(_metrics.categorical_accuracy)
def _categorical_accuracy(y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.equal(tf.argmax(y_true, -1), tf.argmax(y_pred, -1)), _backend.floatx())


@replaces(_metrics.sparse_categorical_accuracy)
def _sparse_accuracy(y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
    labels = _without_class_axis(y_true, y_pred)
    return tf.cast(tf.equal(labels, tf.cast(tf.argmax(y_pred, -1), labels.dtype)), _backend.floatx())


@replaces(_metrics.top_k_categorical_accuracy)
def _top_k_accuracy(y_true: tf.Tensor, y_pred: tf.Tensor, k: int = 5) -> tf.Tensor:
    return tf.cast(v1.nn.in_top_k(y_pred, tf.argmax(y_true, -1), k), _backend.floatx())


@replaces(_metrics.sparse_top_k_categorical_accuracy)
def _sparse_top_k_accuracy(y_true: tf.Tensor, y_pred: tf.Tensor, k: int = 5) -> tf.Tensor:
    labels = tf.cast(_without_class_axis(y_true, y_pred), tf.int32)
    return tf.cast(v1.nn.in_top_k(y_pred, labels, k), _backend.floatx())


def _without_class_axis(labels: tf.Tensor, scores: tf.Tensor) -> tf.Tensor:
    labels, rank = tf.convert_to_tensor(labels), tf.convert_to_tensor(scores).shape.ndims
    return tf.squeeze(labels, [-1]) if rank is not None and labels.shape.ndims == rank else labels


_ACCURACIES = {
    _metrics.BinaryAccuracy: _metrics.binary_accuracy,
    _metrics.CategoricalAccuracy: _metrics.categorical_accuracy,
    _metrics.SparseCategoricalAccuracy: _metrics.sparse_categorical_accuracy,
    _metrics.TopKCategoricalAccuracy: _metrics.top_k_categorical_accuracy,
    _metrics.SparseTopKCategoricalAccuracy: _metrics.sparse_top_k_categorical_accuracy,
}


@wraps_calls(_metrics.MeanMetricWrapper.__init__)
def _average_the_function(
    original: Callable, metric: _metrics.MeanMetricWrapper, fn: Callable, *args: object, **kwargs: object
) -> None:
    """Have each class of accuracy average the function of its name, which gives one value for each example."""
    original(metric, next((own for kind, own in _ACCURACIES.items() if isinstance(metric, kind)), fn), *args, **kwargs)


@wraps_calls(_metrics.MeanMetricWrapper.update_state)
def _without_autograph(original: Callable, *args: object, **kwargs: object) -> tf.Operation:
    return tf.autograph.experimental.do_not_convert(original)(*args, **kwargs)


@replaces(_counting.update_confusion_matrix_variables)
def _compare_with_each_threshold(
    variables_to_update: Dict[object, tf.Variable],
    y_true: tf.Tensor,
    y_pred: tf.Tensor,
    thresholds: Sequence[float],
    top_k: Optional[int] = None,
    class_id: Optional[int] = None,
    sample_weight: Optional[tf.Tensor] = None,
    **later_options: object,
) -> tf.Operation:
    """Add a batch to the cells of a confusion matrix. tf-keras sorts into buckets, and takes any prediction."""
    if later_options.get("multi_label") or later_options.get("label_weights") is not None:
        return NotImplemented
    labels, scores = tf.cast(y_true, tf.float32), tf.cast(y_pred, tf.float32)
    in_range = [
        v1.assert_greater_equal(scores, tf.cast(0.0, tf.float32), message="a prediction is below 0"),
        v1.assert_less_equal(scores, tf.cast(1.0, tf.float32), message="a prediction is above 1"),
    ]
    with tf.control_dependencies(in_range):
        if sample_weight is None:
            scores, labels = _same_rank(scores, labels)
        else:
            scores, labels, sample_weight = _same_rank(scores, labels, tf.convert_to_tensor(sample_weight))
    if top_k is not None:
        best = tf.reduce_sum(tf.one_hot(tf.math.top_k(scores, top_k, sorted=False)[1], scores.shape[-1]), -2)
        scores = scores * best + _counting.NEG_INF * (1 - best)
    if class_id is not None:
        labels, scores = labels[..., class_id], scores[..., class_id]

    def per_threshold(values: tf.Tensor) -> tf.Tensor:
        return tf.tile(tf.reshape(values, [1, -1]), [len(thresholds), 1])

    limits = tf.tile(tf.expand_dims(tf.constant(thresholds, tf.float32), 1), tf.stack([1, tf.size(scores)]))
    predicted = {True: tf.greater(per_threshold(scores), limits)}
    actual = {True: per_threshold(tf.cast(labels, tf.bool))}
    if sample_weight is not None:
        sample_weight = per_threshold(_broadcast_weights(tf.cast(sample_weight, tf.float32), scores))
    updates = []
    for cell, (label, prediction) in _CELLS.items():
        if cell in variables_to_update:
            for side, sign in ((predicted, prediction), (actual, label)):
                if sign not in side:
                    side[sign] = tf.logical_not(side[True])
            hits = tf.cast(tf.logical_and(actual[label], predicted[prediction]), tf.float32)
            total = tf.reduce_sum(hits if sample_weight is None else hits * sample_weight, 1)
            updates.append(variables_to_update[cell].assign_add(total))
    return tf.group(updates)


@replaces(_metrics.SensitivityAtSpecificity.result)
def _sensitivity(metric: _metrics.SensitivityAtSpecificity) -> tf.Tensor:
    nearest = _nearest_threshold(metric.true_negatives, metric.false_positives, metric.value)
    return _rate_at(nearest, metric.true_positives, metric.false_negatives)


@replaces(_metrics.SpecificityAtSensitivity.result)
def _specificity(metric: _metrics.SpecificityAtSensitivity) -> tf.Tensor:
    nearest = _nearest_threshold(metric.true_positives, metric.false_negatives, metric.value)
    return _rate_at(nearest, metric.true_negatives, metric.false_positives)


def _nearest_threshold(right: tf.Variable, wrong: tf.Variable, rate: float) -> tf.Tensor:
    """Find the threshold that comes nearest to `rate`. tf-keras takes the best one that reaches it."""
    return tf.cast(tf.argmin(tf.abs(tf.math.divide_no_nan(right, right + wrong) - rate), 0), tf.int32)


def _rate_at(threshold: tf.Tensor, right: tf.Variable, wrong: tf.Variable) -> tf.Tensor:
    return tf.math.divide_no_nan(right[threshold], right[threshold] + wrong[threshold])


@wraps_calls(_metrics.Metric.add_weight)
def _count_pixels_in_float64(
    original: Callable, metric: _metrics.Metric, *args: object, **kwargs: object
) -> tf.Variable:
    """Give MeanIoU's matrix the precision to go on counting after 2**24 pixels."""
    if isinstance(metric, _metrics.MeanIoU):
        kwargs.setdefault("dtype", tf.float64)
    return original(metric, *args, **kwargs)


@replaces(_metrics.MeanIoU.update_state)
def _count_pixels(
    metric: _metrics.MeanIoU, y_true: tf.Tensor, y_pred: tf.Tensor, sample_weight: Optional[tf.Tensor] = None
) -> tf.Variable:
    if not isinstance(metric, _metrics.MeanIoU):
        return NotImplemented

    def flat(values: tf.Tensor) -> tf.Tensor:
        return tf.reshape(values, [-1]) if values.shape.ndims > 1 else values

    labels, predictions = flat(tf.cast(y_true, metric.dtype)), flat(tf.cast(y_pred, metric.dtype))
    weights = None if sample_weight is None else flat(tf.convert_to_tensor(sample_weight))
    counts = tf.math.confusion_matrix(labels, predictions, metric.num_classes, weights, tf.float64)
    return metric.total_cm.assign_add(counts)
