"""The one place through which TensorFlow's kernels call Python."""

from tf1compat import patching
from tf1compat._tf.private import require
from tf1compat.aliases import Decorator

_FuncRegistry = require("NumPy's old arithmetic in py_func", "tensorflow.python.ops.script_ops:FuncRegistry")


def wrap_callbacks(decorator: Decorator, *, when: str, why: str) -> None:
    """Put `decorator` around each call of a `py_func` or `py_function`, in the thread that runs the op."""
    patching.patch(_FuncRegistry, "__call__", decorator(_FuncRegistry.__call__), when=when, why=why, stacklevel=2)
