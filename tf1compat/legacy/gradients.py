"""What the legacy namespace adds to `tf1compat.gradients`."""

import functools
from typing import Any, Callable, List

from tf1compat._tf import tf
from tf1compat.gradients.defun import Defun
from tf1compat.gradients.overrides import overrides_outside_sessions, patch_graphs


def start() -> None:
    """Importing `Defun` has also taken over the gradients of the functions in imported graphs."""
    patch_graphs()


@functools.wraps(tf.function)
def function(*args: Any, **kwargs: Any) -> Any:
    return tf.function(*args, **kwargs)


# Old answers write `tf.function.Defun`, from the time when `function` was a module.
function.Defun = Defun  # type: ignore[attr-defined]


def with_identities(while_loop: Callable, cond: Callable, body: Callable, *args: Any, **kwargs: Any) -> Any:
    """Hand each loop variable to the body through an Identity op, as a session's loop does, for overrides to reach."""

    def copy(value: object) -> object:
        return tf.identity(value) if isinstance(value, tf.Tensor) else value

    if overrides_outside_sessions("Identity"):
        return while_loop(cond, lambda *values: body(*tf.nest.map_structure(copy, values)), *args, **kwargs)
    return while_loop(cond, body, *args, **kwargs)


# The standard shape functions, which old code passes to RegisterShape or as a Defun's shape_func.


def call_cpp_shape_fn(op: Any, *args: Any, **kwargs: Any) -> List[Any]:
    return [output.shape for output in op.outputs]


def scalar_shape(op: Any) -> List[Any]:
    return [tf.TensorShape([])]


def unchanged_shape(op: Any) -> List[Any]:
    return [op.inputs[0].shape]


def unknown_shape(op: Any) -> List[Any]:
    return [tf.TensorShape(None) for _ in op.outputs]
