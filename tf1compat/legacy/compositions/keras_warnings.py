"""Warnings for what `tf.keras` computed otherwise before 1.14. This module is loaded when tf-keras is."""

import functools
from typing import Callable, Optional

from tf_keras.optimizers import legacy

from tf1compat._tf import tf
from tf1compat._tf.swapping import before_call, wraps_calls
from tf1compat._tf.v2 import old_keras
from tf1compat.legacy.known_differences import warn_of_difference
from tf1compat.versions import Change

_TRAINING_AS_IN_1_15 = Change("1.14", "tf.keras has the optimizers of 1.15, and weights its losses as 1.15 does")


@wraps_calls(old_keras.apply_mask, before=_TRAINING_AS_IN_1_15)
def weights_of_loss(original: Callable, *args: object, **kwargs: object) -> Optional[tf.Tensor]:
    weights = original(*args, **kwargs)
    if weights is not None:
        warn_of_difference("tf.keras divides a weighted or masked loss by another total")
    return weights


before_call(
    legacy.Optimizer.__init__,
    functools.partial(warn_of_difference, "this tf.keras optimizer may have other defaults and take other steps"),
    _TRAINING_AS_IN_1_15,
)
