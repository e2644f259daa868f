"""Operators, division and reductions."""

from typing import Any

import numpy as np

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_math
from tf1compat._tf.v2.rerouting import replaces
from tf1compat.legacy.compositions import changes


@replaces(v1.add)
@replaces(internals.add_operator, before=changes.ADD_V2)
def add(x: Any, y: Any, name: Any = None) -> Any:
    return gen_math.add(x, y, name=name)


@replaces(v1.div, before=changes.FLOOR_DIVISION)
def div(x: Any, y: Any, name: Any = None) -> Any:
    return gen_math.div(x, y, name=name)


@replaces(v1.floordiv, before=changes.FLOOR_DIVISION)
def floordiv(x: Any, y: Any, name: Any = None) -> Any:
    with v1.name_scope(name, "floordiv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        return v1.floor(div(x, y), name=scope) if x.dtype.is_floating else div(x, y, scope)


@replaces(v1.truediv, before=changes.FLOOR_DIVISION)
def truediv(x: Any, y: Any, name: Any = None) -> Any:
    with v1.name_scope(name, "truediv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        y = v1.convert_to_tensor(y, x.dtype.base_dtype, name="y")
        if x.dtype.is_integer:
            wide_enough = tf.float32 if x.dtype.size <= 2 else tf.float64
            x, y = v1.cast(x, wide_enough), v1.cast(y, wide_enough)
        return div(x, y, scope)


@replaces(internals.mod_operator, before=changes.FLOOR_DIVISION)
def mod(x: Any, y: Any, name: Any = None) -> Any:
    return gen_math.mod(x, y, name=name)


@replaces(internals.reduction_axes)
def reduction_axes(x: Any, axis: Any) -> Any:
    """Today the axes of a scalar take four ops."""
    if axis is None and isinstance(x, (tf.Tensor, tf.Variable)) and x.shape.ndims == 0:
        return v1.constant(np.arange(0), tf.int32)
    return NotImplemented
