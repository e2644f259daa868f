"""Python and NumPy values as source. Text goes through `repr` only, so it can never become code."""

from typing import Any, Callable

import numpy as np

from tf1compat._tf import tf
from tf1compat.aliases import Operation, Tensor
from tf1compat.session import op_types

#: An array with more elements is kept in a data file, unless they are all equal.
LONGEST_LITERAL = 12
#: What TensorFlow makes of a Python number, bool or string.
PYTHON_DTYPES = (tf.float32, tf.int32, tf.bool, tf.string)


def literal(value: Any, other: Callable[[Any], str]) -> str:
    """The source of `value`; `other` gives that of whatever in it is not plain data."""
    if isinstance(value, (np.ndarray, tf.TensorShape)):
        return literal(_as_list(value), other)
    if isinstance(value, (list, range)):
        return f"[{', '.join(literal(it, other) for it in value)}]"
    if isinstance(value, tuple):
        return f"({''.join(literal(it, other) + ', ' for it in value)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(key, other)}: {literal(it, other)}' for key, it in value.items())}}}"
    if isinstance(value, (float, np.floating)):
        # NumPy prints the fewest digits that give the same number in the value's own precision.
        return repr(float(str(value))) if np.isfinite(value) else f"float({str(float(value))!r})"
    if isinstance(value, np.generic):
        return literal(value.item(), other)
    if isinstance(value, tf.compat.v1.Dimension):
        return repr(value.value)
    if isinstance(value, tf.DType):
        return f"tf.{value.base_dtype.name}"
    kind: Any
    for kind in (bool, int, complex, str, bytes):
        if isinstance(value, kind):
            return repr(kind(value))
    return "None" if value is None else other(value)


def _as_list(value: Any) -> Any:
    if isinstance(value, tf.TensorShape):
        return None if value.rank is None else value.as_list()
    return list(value) if value.ndim else value[()]


def decoded(value: Any) -> Any:
    """An op's attribute, with text as `str`."""
    return value.decode() if isinstance(value, bytes) else value


def is_optional(op: Operation) -> bool:
    """Return whether the op is a placeholder whose default can be written as an argument's default."""
    return op.type == "PlaceholderWithDefault" and op.inputs[0].op.type == "Const" and op.inputs[0].shape.rank == 0


def is_folded(tensor: Tensor, depth: int = 6) -> bool:
    """Return whether `tensor` is a constant, or a little arithmetic on constants."""
    op = tensor.op
    if op.type not in (*op_types.ALIASES, "Cast", "Neg", "Add", "AddV2", "Sub", "Mul", "RealDiv") or depth == 0:
        return op.type == "Const"
    operands = op.inputs[:1] if op.type in op_types.ALIASES else op.inputs
    return all(is_folded(operand, depth - 1) for operand in operands)
