"""The heads of `tf.contrib.estimator`: those of the canned estimators, but averaging over the batch by default."""

from typing import Any, Callable, Optional

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import heads

__all__ = [
    "binary_classification_head",
    "logistic_regression_head",
    "multi_class_head",
    "poisson_regression_head",
    "regression_head",
]

_MEAN = v1.losses.Reduction.SUM_OVER_BATCH_SIZE


def multi_class_head(
    n_classes: int,
    weight_column: Any = None,
    label_vocabulary: Any = None,
    loss_reduction: str = _MEAN,
    loss_fn: Optional[Callable] = None,
    name: Optional[str] = None,
) -> Any:
    return heads.multi_class(n_classes, weight_column, label_vocabulary, loss_reduction, loss_fn, name)


def binary_classification_head(
    weight_column: Any = None,
    thresholds: Any = None,
    label_vocabulary: Any = None,
    loss_reduction: str = _MEAN,
    loss_fn: Optional[Callable] = None,
    name: Optional[str] = None,
) -> Any:
    return heads.binary(weight_column, thresholds, label_vocabulary, loss_reduction, loss_fn, name)


def regression_head(
    weight_column: Any = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    loss_fn: Optional[Callable] = None,
    inverse_link_fn: Optional[Callable] = None,
    name: Optional[str] = None,
) -> Any:
    return heads.regression(weight_column, label_dimension, loss_reduction, loss_fn, inverse_link_fn, name)


def poisson_regression_head(
    weight_column: Any = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    compute_full_loss: bool = True,
    name: Optional[str] = None,
) -> Any:
    def loss(labels: Any, logits: Any) -> Any:
        return tf.nn.log_poisson_loss(labels, logits, compute_full_loss)

    return regression_head(weight_column, label_dimension, loss_reduction, loss, tf.exp, name)


def logistic_regression_head(weight_column: Any = None, loss_reduction: str = _MEAN, name: Optional[str] = None) -> Any:
    def loss(labels: Any, logits: Any) -> Any:
        labels = heads.assert_range(labels, 2, "labels must lie between 0 and 1")
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    return regression_head(weight_column, 1, loss_reduction, loss, tf.sigmoid, name)
