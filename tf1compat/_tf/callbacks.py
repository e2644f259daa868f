"""The one place through which TensorFlow's kernels call Python."""

from typing import Any, Callable

from tf1compat._tf.private import require

_FuncRegistry = require("NumPy's old arithmetic in py_func", "tensorflow.python.ops.script_ops:FuncRegistry")


def wrap_callbacks(decorator: Callable[[Callable[..., Any]], Callable[..., Any]]) -> None:
    """Put `decorator` around each call of a `py_func` or `py_function`, in the thread that runs the op."""
    _FuncRegistry.__call__ = decorator(_FuncRegistry.__call__)
