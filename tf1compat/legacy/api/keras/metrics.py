"""`tf.keras.metrics`, and their names in a model's history."""

from typing import Any, Dict, Optional, Sequence

from tf_keras import backend, metrics

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import broadcast_weights, get_metric_object, losses_utils, metrics_utils, training_utils_v1
from tf1compat.aliases import Function, Operation, Tensor, Variable
from tf1compat.legacy.api.keras import restore_order

#: For each cell of the confusion matrix, whether the label and the prediction are positive.
_CELLS = {
    metrics_utils.ConfusionMatrix.TRUE_POSITIVES: (True, True),
    metrics_utils.ConfusionMatrix.FALSE_NEGATIVES: (True, False),
    metrics_utils.ConfusionMatrix.FALSE_POSITIVES: (False, True),
    metrics_utils.ConfusionMatrix.TRUE_NEGATIVES: (False, False),
}
_OLD_NAMES = {
    "cosine_similarity": "cosine_proximity",
    "huber": "huber_loss",
    "kl_divergence": "kullback_leibler_divergence",
    "log_cosh": "logcosh",
}
_ACCURACIES = {
    metrics.BinaryAccuracy: metrics.binary_accuracy,
    metrics.CategoricalAccuracy: metrics.categorical_accuracy,
    metrics.SparseCategoricalAccuracy: metrics.sparse_categorical_accuracy,
    metrics.TopKCategoricalAccuracy: metrics.top_k_categorical_accuracy,
    metrics.SparseTopKCategoricalAccuracy: metrics.sparse_top_k_categorical_accuracy,
}

restore_order(metrics.SparseCategoricalCrossentropy.__init__, without="ignore_class")
restore_order(metrics.SensitivityAtSpecificity.__init__, metrics.SpecificityAtSensitivity.__init__, without="class_id")


@wraps_calls(training_utils_v1.get_metric_name)
def get_metric_name(original: Function, metric: object, weighted: bool = False) -> str:
    """Put a function that has been renamed since 1.15 into the history under its old name."""
    name = original(metric, False)
    if isinstance(metric, str) or getattr(metric, "__module__", None) == "tf_keras.src.losses":
        name = _OLD_NAMES.get(name, name)
    return f"weighted_{name}" if weighted else name


@wraps_calls(get_metric_object)
def name_metric_in_eager_training(
    original: Function, container: object, metric: object, *tensors: Tensor
) -> metrics.Metric:
    """Name a metric "acc" or after its function, where eager training names it as it was spelled."""
    if isinstance(metric, str) and metric not in ("ce", "crossentropy"):
        metric = "acc" if metric in ("acc", "accuracy") else metrics.get(metric)
    return original(container, metric, *tensors)


@replaces(metrics.categorical_accuracy)
def categorical_accuracy(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Compute each example's accuracy directly, where tf-keras builds further ops around it."""
    return tf.cast(tf.equal(tf.argmax(y_true, -1), tf.argmax(y_pred, -1)), backend.floatx())


@replaces(metrics.sparse_categorical_accuracy)
def sparse_categorical_accuracy(y_true: Tensor, y_pred: Tensor) -> Tensor:
    """Compute each example's accuracy directly, where tf-keras builds further ops around it."""
    labels = _without_class_axis(y_true, y_pred)
    return tf.cast(tf.equal(labels, tf.cast(tf.argmax(y_pred, -1), labels.dtype)), backend.floatx())


@replaces(metrics.top_k_categorical_accuracy)
def top_k_categorical_accuracy(y_true: Tensor, y_pred: Tensor, k: int = 5) -> Tensor:
    """Compute each example's accuracy directly, where tf-keras builds further ops around it."""
    return tf.cast(v1.nn.in_top_k(y_pred, tf.argmax(y_true, -1), k), backend.floatx())


@replaces(metrics.sparse_top_k_categorical_accuracy)
def sparse_top_k_categorical_accuracy(y_true: Tensor, y_pred: Tensor, k: int = 5) -> Tensor:
    """Compute each example's accuracy directly, where tf-keras builds further ops around it."""
    labels = tf.cast(_without_class_axis(y_true, y_pred), tf.int32)
    return tf.cast(v1.nn.in_top_k(y_pred, labels, k), backend.floatx())


def _without_class_axis(labels: Tensor, scores: Tensor) -> Tensor:
    labels, rank = tf.convert_to_tensor(labels), tf.convert_to_tensor(scores).shape.ndims
    return tf.squeeze(labels, [-1]) if rank is not None and labels.shape.ndims == rank else labels


@wraps_calls(metrics.MeanMetricWrapper.__init__)
def average_the_function(
    original: Function, metric: metrics.MeanMetricWrapper, fn: Function, *args: Any, **kwargs: Any
) -> None:
    """Have each class of accuracy average the function of its name, which gives one value for each example."""
    functions = (function for cls, function in _ACCURACIES.items() if isinstance(metric, cls))
    original(metric, next(functions, fn), *args, **kwargs)


@wraps_calls(metrics.MeanMetricWrapper.update_state)
def without_autograph(original: Function, *args: Any, **kwargs: Any) -> Operation:
    """Call the metric's function as it is, where tf-keras applies AutoGraph."""
    return tf.autograph.experimental.do_not_convert(original)(*args, **kwargs)


@replaces(metrics_utils.update_confusion_matrix_variables)
def update_confusion_matrix(
    variables_to_update: Dict[object, Variable],
    y_true: Tensor,
    y_pred: Tensor,
    thresholds: Sequence[float],
    top_k: Optional[int] = None,
    class_id: Optional[int] = None,
    sample_weight: Optional[Tensor] = None,
    **later_options: object,
) -> Operation:
    """Compare each prediction with each threshold. tf-keras sorts them into buckets, and takes any prediction."""
    if later_options.get("multi_label") or later_options.get("label_weights") is not None:
        return NotImplemented
    labels, scores = tf.cast(y_true, tf.float32), tf.cast(y_pred, tf.float32)
    in_range = [
        v1.assert_greater_equal(scores, tf.cast(0.0, tf.float32), message="a prediction is below 0"),
        v1.assert_less_equal(scores, tf.cast(1.0, tf.float32), message="a prediction is above 1"),
    ]
    with tf.control_dependencies(in_range):
        if sample_weight is None:
            scores, labels = losses_utils.squeeze_or_expand_dimensions(scores, labels)
        else:
            weights = tf.convert_to_tensor(sample_weight)
            scores, labels, sample_weight = losses_utils.squeeze_or_expand_dimensions(scores, labels, weights)
    if top_k is not None:
        best = tf.reduce_sum(tf.one_hot(tf.math.top_k(scores, top_k, sorted=False)[1], scores.shape[-1]), -2)
        scores = scores * best + metrics_utils.NEG_INF * (1 - best)
    if class_id is not None:
        labels, scores = labels[..., class_id], scores[..., class_id]

    def per_threshold(values: Tensor) -> Tensor:
        return tf.tile(tf.reshape(values, [1, -1]), [len(thresholds), 1])

    limits = tf.tile(tf.expand_dims(tf.constant(thresholds, tf.float32), 1), tf.stack([1, tf.size(scores)]))
    predicted = {True: tf.greater(per_threshold(scores), limits)}
    actual = {True: per_threshold(tf.cast(labels, tf.bool))}
    if sample_weight is not None:
        sample_weight = per_threshold(broadcast_weights(tf.cast(sample_weight, tf.float32), scores))
    updates = []
    for cell, (label, prediction) in _CELLS.items():
        if cell in variables_to_update:
            if prediction not in predicted:
                predicted[False] = tf.logical_not(predicted[True])
            if label not in actual:
                actual[False] = tf.logical_not(actual[True])
            hits = tf.cast(tf.logical_and(actual[label], predicted[prediction]), tf.float32)
            total = tf.reduce_sum(hits if sample_weight is None else hits * sample_weight, 1)
            updates.append(variables_to_update[cell].assign_add(total))
    return tf.group(updates)


@replaces(metrics.SensitivityAtSpecificity.result)
def sensitivity_at_specificity(metric: metrics.SensitivityAtSpecificity) -> Tensor:
    """Use the threshold nearest to the specificity, where tf-keras takes the best one that reaches it."""
    nearest = _nearest_threshold(metric.true_negatives, metric.false_positives, metric.value)
    return _rate_at(nearest, metric.true_positives, metric.false_negatives)


@replaces(metrics.SpecificityAtSensitivity.result)
def specificity_at_sensitivity(metric: metrics.SpecificityAtSensitivity) -> Tensor:
    """Use the threshold nearest to the sensitivity, where tf-keras takes the best one that reaches it."""
    nearest = _nearest_threshold(metric.true_positives, metric.false_negatives, metric.value)
    return _rate_at(nearest, metric.true_negatives, metric.false_positives)


def _nearest_threshold(right: Variable, wrong: Variable, rate: float) -> Tensor:
    return tf.cast(tf.argmin(tf.abs(tf.math.divide_no_nan(right, right + wrong) - rate), 0), tf.int32)


def _rate_at(threshold: Tensor, right: Variable, wrong: Variable) -> Tensor:
    return tf.math.divide_no_nan(right[threshold], right[threshold] + wrong[threshold])


@wraps_calls(metrics.Metric.add_weight)
def make_matrix_in_float64(original: Function, metric: metrics.Metric, *args: Any, **kwargs: Any) -> Variable:
    """Give MeanIoU's matrix the precision to go on counting after 2**24 pixels."""
    if isinstance(metric, metrics.MeanIoU):
        kwargs.setdefault("dtype", tf.float64)
    return original(metric, *args, **kwargs)


@replaces(metrics.MeanIoU.update_state)
def count_pixels(
    metric: metrics.MeanIoU, y_true: Tensor, y_pred: Tensor, sample_weight: Optional[Tensor] = None
) -> Variable:
    """Count in float64, and take none of the options that came later."""
    if not isinstance(metric, metrics.MeanIoU):
        return NotImplemented

    def flat(values: Tensor) -> Tensor:
        return tf.reshape(values, [-1]) if values.shape.ndims > 1 else values

    labels, predictions = flat(tf.cast(y_true, metric.dtype)), flat(tf.cast(y_pred, metric.dtype))
    weights = None if sample_weight is None else flat(tf.convert_to_tensor(sample_weight))
    counts = tf.math.confusion_matrix(labels, predictions, metric.num_classes, weights, tf.float64)
    return metric.total_cm.assign_add(counts)
