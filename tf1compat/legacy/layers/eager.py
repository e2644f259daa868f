"""An old program that turns eager execution on still expects the old Keras."""

from typing import Any, Callable

from tf1compat._tf.behaviour import is_tf1
from tf1compat._tf.swapping import add_condition


def keeping_old_behaviour(enable_eager_execution: Callable, *args: Any, **kwargs: Any) -> None:
    enable_eager_execution(*args, **kwargs)
    add_condition(is_tf1)
