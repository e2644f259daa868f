"""Turning Python values into tensors, and constant tensors back into values."""

from typing import Any, Callable, Dict

from tf1compat._tf import tf
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals


@wraps_calls(internals.convert_inputs)
def convert_inputs(original: Callable, op_type: str, op_def: Any, allowed_dtypes: Dict[str, Any], *args: Any) -> None:
    """Convert each input of an op once, to the op's default dtype if it can be.

    Given the dtypes that the op allows, today's function first tries the value's own. That builds a second constant
    for the `[]` in `reshape(x, [])`, and leaves out the casts in a list of int64 sizes.
    """
    original(op_type, op_def, {}, *args)


@replaces(internals.constant_of)
def constant_of(tensor: Any, partial: bool) -> None:
    """The value of a tensor was not known behind these ops, so it was computed with in the graph."""
    if tf.is_symbolic_tensor(tensor) and tensor.op.type in ("Identity", "StopGradient", "Unpack", "Split"):
        return None
    return NotImplemented
