"""The heads of `tf.contrib.estimator`: those of the canned estimators, but averaging over the batch by default."""

from typing import Optional

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import heads
from tf1compat.aliases import Tensor
from tf1compat.signatures import OldSignature, wrapped

__all__ = [
    "binary_classification_head",
    "logistic_regression_head",
    "multi_class_head",
    "poisson_regression_head",
    "regression_head",
]

_MEAN = v1.losses.Reduction.SUM_OVER_BATCH_SIZE
_AVERAGING = OldSignature(defaults={"loss_reduction": _MEAN})

binary_classification_head = wrapped(heads.binary, _AVERAGING)
multi_class_head = wrapped(heads.multi_class, _AVERAGING)
regression_head = wrapped(heads.regression, _AVERAGING)


def poisson_regression_head(
    weight_column: object = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    compute_full_loss: bool = True,
    name: Optional[str] = None,
) -> object:
    def loss(labels: Tensor, logits: Tensor) -> Tensor:
        return tf.nn.log_poisson_loss(labels, logits, compute_full_loss)

    return regression_head(weight_column, label_dimension, loss_reduction, loss, tf.exp, name)


def logistic_regression_head(
    weight_column: object = None, loss_reduction: str = _MEAN, name: Optional[str] = None
) -> object:
    def loss(labels: Tensor, logits: Tensor) -> Tensor:
        labels = heads.assert_range(labels, 2, "labels must lie between 0 and 1")
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    return regression_head(weight_column, 1, loss_reduction, loss, tf.sigmoid, name)
