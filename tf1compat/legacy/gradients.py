"""What the legacy namespace adds to `tf1compat.gradients`."""

import functools
from typing import Any

from tf1compat._tf import tf
from tf1compat.gradients.defun import Defun
from tf1compat.gradients.overrides import patch_graphs

__all__ = ["function"]


def start() -> None:
    """Importing `Defun` has also taken over the gradients of the functions in imported graphs."""
    patch_graphs()


@functools.wraps(tf.function)
def function(*args: Any, **kwargs: Any) -> Any:
    return tf.function(*args, **kwargs)


# Old answers write `tf.function.Defun`, from the time when `function` was a module.
function.Defun = Defun  # type: ignore[attr-defined]
