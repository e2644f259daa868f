"""Warnings for what `tf.keras` computed differently before 1.14."""

from typing import Any, Optional

from tf_keras.optimizers.legacy import Optimizer

from tf1compat import changes
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.keras_ops import apply_mask
from tf1compat.aliases import Function, Tensor
from tf1compat.legacy.known_differences import warn_of_difference


@wraps_calls(apply_mask, before=changes.KERAS_TRAINING_AS_IN_1_15)
def warn_of_weighted_loss(original: Function, *args: Any, **kwargs: Any) -> Optional[Tensor]:
    """Warn that a weighted or masked loss was divided by another total."""
    weights = original(*args, **kwargs)
    if weights is not None:
        warn_of_difference("tf.keras divides a weighted or masked loss by another total")
    return weights


@wraps_calls(Optimizer.__init__, before=changes.KERAS_TRAINING_AS_IN_1_15)
def warn_of_optimizer(original: Function, *args: Any, **kwargs: Any) -> None:
    """Warn that the optimizers had other defaults and took other steps."""
    warn_of_difference("this tf.keras optimizer may have other defaults and take other steps")
    original(*args, **kwargs)
