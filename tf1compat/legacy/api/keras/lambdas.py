"""Loading a `Lambda` layer whose function an old Python has stored."""

import marshal
from types import SimpleNamespace
from typing import Any, Optional

from tf1compat import old_bytecode, patching
from tf1compat._tf.swapping import wraps_calls
from tf1compat._tf.v2.keras import generic_utils, lambda_layer
from tf1compat.aliases import Function
from tf1compat.legacy.namespace import resolve

#: The modules that the layer's own file offered to such a function.
_MODULES = {
    "K": "keras.backend",
    "tf": "",
    "nn": "nn",
    "math_ops": "python.ops.math_ops",
    "array_ops": "python.ops.array_ops",
}

patching.patch(
    generic_utils,
    "marshal",
    SimpleNamespace(dumps=marshal.dumps, loads=old_bytecode.loads),
    when="a stored function is the bytecode of Python 2.7 to 3.7, which is an error otherwise",
    why="It is translated for this Python.",
)


@wraps_calls(generic_utils.func_load)
def with_old_globals(original: Function, *args: Any, globs: Optional[dict] = None, **kwargs: Any) -> Function:
    """Give a stored function the old modules under the names that it may use."""
    names = dict(globs or {})
    for name, path in _MODULES.items():
        if names.get(name) is vars(lambda_layer).get(name):
            names[name] = resolve(path)
    return original(*args, globs=names, **kwargs)
