"""The schedules by which AddSign and PowerSign give less weight to the sign of a gradient."""

import math
from typing import Callable, Optional

from tf1compat.aliases import Tensor
from tf1compat.legacy.namespace import tf1

#: Takes the global step.
Decay = Callable[[Tensor], Tensor]


def get_linear_decay_fn(decay_steps: int) -> Decay:
    return lambda global_step: tf1.maximum(0.0, 1 - _share(global_step, decay_steps))


def get_cosine_decay_fn(decay_steps: int, num_periods: float = 0.5, zero_after: Optional[float] = None) -> Decay:
    def decay(global_step: Tensor) -> Tensor:
        half_periods = 2 * num_periods * _share(global_step, decay_steps)
        return _until(0.5 * (1 + tf1.cos(math.pi * half_periods)), half_periods, zero_after and 2 * zero_after)

    return decay


def get_restart_decay_fn(decay_steps: int, num_periods: int = 1, zero_after: Optional[float] = None) -> Decay:
    def decay(global_step: Tensor) -> Tensor:
        elapsed = num_periods * tf1.cast(tf1.minimum(global_step, decay_steps), tf1.float32)
        return _until(
            0.5 * (1 + tf1.cos(math.pi * (elapsed % decay_steps) / decay_steps)), elapsed / decay_steps, zero_after
        )

    return decay


def _share(global_step: Tensor, decay_steps: int) -> Tensor:
    return tf1.cast(tf1.minimum(global_step, decay_steps), tf1.float32) / decay_steps


def _until(value: Tensor, progress: Tensor, end: Optional[float]) -> Tensor:
    return value if end is None else tf1.where(progress >= end, 0.0, value)
