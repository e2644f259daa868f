"""The initializers of variables."""

import copy
from typing import Any, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import variable_scope
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import DType, Function, Shape, Tensor
from tf1compat.legacy.ambiguity import is_one_integer, saw_0x
from tf1compat.legacy.known_differences import other_values
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count
from tf1compat.name_tables import NameTable

# The standard deviation of a standard normal distribution that is cut off at -2 and 2.
_TRUNCATED_DEVIATION = 0.87962566103423978


@replaces(variable_scope._VariableStore._get_default_initializer, before=changes.GLOROT_BY_DEFAULT)
def default_initializer(
    store: object, name: str, shape: Optional[Shape] = None, dtype: DType = tf.float32
) -> Tuple[Function, bool]:
    """Initialize a floating-point variable with uniform unit scaling by default, not with Glorot's scheme."""
    if not dtype.is_floating:
        return NotImplemented
    return v1.uniform_unit_scaling_initializer(), False


@wraps_calls(v1.variance_scaling_initializer.__call__, before=changes.TRUNCATION_CORRECTED)
def variance_scaling(
    original: Function, initializer: v1.variance_scaling_initializer, *args: Any, **kwargs: Any
) -> Tensor:
    """Undo today's correction for the variance that truncation takes from a normal distribution."""
    if initializer.distribution in ("normal", "truncated_normal"):
        initializer = copy.copy(initializer)
        initializer.scale *= _TRUNCATED_DEVIATION**2
    return original(initializer, *args, **kwargs)


@wraps_calls(v1.orthogonal_initializer.__call__, before=changes.ORTHOGONAL_BY_SIGN)
def orthogonal(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Count two ops for the signs of the diagonal, which take one today."""
    matrix = original(*args, **kwargs)
    count_unbuilt(1)
    return matrix


unknown_op_count("orthogonal_initializer.__call__", before=changes.OP_COUNTS_1_4)
other_values("orthogonal_initializer.__call__", before=changes.ORTHOGONAL_AS_TODAY, subject="orthogonal_initializer")


def also_a_function(initializer: type) -> type:
    """Return a tensor if given a shape, as `zeros_initializer` did until 0.12 and `ones_initializer` until 0.11."""

    class AlsoAFunction(type(initializer)):  # type: ignore[misc]
        def __call__(cls, *args: Any, **kwargs: Any) -> object:
            if cls is not stand_in:  # The program's own subclass.
                return super().__call__(*args, **kwargs)
            if not ("shape" in kwargs or (args and _is_shape(args[0]))):
                return initializer(*args, **kwargs)
            saw_0x("zeros_initializer(shape) or ones_initializer(shape)")
            return initializer()(*args, **kwargs)

        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, initializer) if cls is stand_in else super().__instancecheck__(value)

    stand_in = AlsoAFunction(initializer.__name__, (initializer,), {"__doc__": initializer.__doc__})
    return stand_in


def _is_shape(value: object) -> bool:
    return isinstance(value, (list, tuple, np.ndarray, tf.TensorShape)) or tf.is_tensor(value) or is_one_integer(value)


register(NameTable(subclasses={"zeros_initializer": also_a_function, "ones_initializer": also_a_function}, on_tf1=True))
