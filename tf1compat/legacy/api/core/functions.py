"""`tf.function` and `tfe.defun` in a session's graph."""

from typing import Any

from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Nested


@swapping.wraps_calls(internals.concrete_function.ConcreteFunction._call_flat)
def call(original: Function, *args: Any, **kwargs: Any) -> Nested:
    """Return the op that calls a function without results, so that a session can run it. Today this is None."""
    results = original(*args, **kwargs)
    if results is None and not tf.executing_eagerly():
        return v1.get_default_graph().get_operations()[-1]
    return results
