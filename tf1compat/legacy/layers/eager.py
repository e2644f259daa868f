"""An old program that turns eager execution on still expects the old Keras."""

import functools
from typing import Any, Callable

from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.rerouting import also_when


def keeping_old_behaviour(enable_eager_execution: Callable) -> Callable:
    @functools.wraps(enable_eager_execution)
    def enable(*args: Any, **kwargs: Any) -> None:
        enable_eager_execution(*args, **kwargs)
        also_when(is_tf1)

    return enable
