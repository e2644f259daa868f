"""Operators, division and reductions."""

import numbers
from typing import Any, Callable

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_math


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


@replaces(tf.compat.v2.reduce_logsumexp)
def reduce_logsumexp(input_tensor: Any, axis: Any = None, keepdims: Any = False, name: Any = None) -> Any:
    x = v1.convert_to_tensor(input_tensor)
    plain = changes.LOGSUMEXP_PLAIN_OPS.happened
    with v1.name_scope(name, "ReduceLogSumExp", [x]):
        peak = v1.reduce_max(x, axis, keepdims=True)
        if changes.LOGSUMEXP_FINITE_MAXIMUM.happened:
            peak = v1.where(v1.is_finite(peak), peak, v1.zeros_like(peak))
        peak = v1.stop_gradient(peak)
        powers = v1.exp(v1.subtract(x, peak) if plain else x - peak)
        if not changes.LOGSUMEXP_RESHAPES.happened:
            result = v1.log(v1.reduce_sum(powers, axis, keepdims=True)) + peak
            return result if keepdims else v1.squeeze(result, axis)
        rest = v1.log(v1.reduce_sum(powers, axis, keepdims=bool(keepdims)))
        peak = peak if keepdims else v1.reshape(peak, v1.shape(rest))
        return v1.add(rest, peak) if plain else rest + peak


@replaces(v1.saturate_cast)
def saturate_cast(value: Any, dtype: Any, name: Any = None) -> Any:
    dtype = tf.as_dtype(dtype).base_dtype
    if dtype.is_complex or (tf.is_tensor(value) and value.dtype.is_complex):
        return NotImplemented
    with v1.name_scope(name, "saturate_cast", [value]) as scope:
        value = v1.convert_to_tensor(value, name="value")
        if float(value.dtype.min) < float(dtype.min):
            value = v1.maximum(value, dtype.min)
        if float(value.dtype.max) > float(dtype.max):
            value = v1.minimum(value, dtype.max)
        return v1.cast(value, dtype, name=scope)


@replaces(v1.linspace)
def linspace(start: Any, stop: Any, num: Any, name: Any = None, axis: int = 0) -> Any:
    """One op, which passes no gradient. Only today's version takes arrays."""
    if axis != 0 or any(it.shape.ndims if tf.is_tensor(it) else np.ndim(it) for it in (start, stop)):
        return NotImplemented
    if all(isinstance(it, numbers.Integral) for it in (start, stop)):
        return NotImplemented
    return gen_math.lin_space(start, stop, num, name=name)


def tanh(x: Any, name: Any = None) -> tf.Tensor:
    """Today float64 has a custom gradient, which overrides of Tanh don't reach."""
    return gen_math.tanh(x, name=name)


# On TensorFlow 2.15 they are one function.
if v1.tanh is not gen_math.tanh:
    replaces(v1.tanh)(tanh)


@replaces(v1.sign)
def sign(x: Any, name: Any = None) -> tf.Tensor:
    return gen_math.sign(x, name=name)


@replaces(v1.angle)
def angle(input: Any, name: Any = None) -> tf.Tensor:
    """The angle of a real number was zero, even of a negative one."""
    if not tf.is_tensor(input) or input.dtype.is_complex:
        return NotImplemented
    with v1.name_scope(name, "Angle", [input]):
        return v1.zeros_like(input)


def _unscaled(scaled_bessel: Callable, default_name: str) -> Callable:
    def bessel(x: Any, name: Any = None) -> tf.Tensor:
        with v1.name_scope(name, default_name, [x]):
            return v1.exp(v1.abs(x)) * scaled_bessel(x)

    return bessel


replaces(tf.math.bessel_i0)(_unscaled(tf.math.bessel_i0e, "bessel_i0"))
replaces(tf.math.bessel_i1)(_unscaled(tf.math.bessel_i1e, "bessel_i1"))


@replaces(tf.compat.v2.math.count_nonzero)
def count_nonzero(
    input: Any, axis: Any = None, keepdims: Any = None, dtype: tf.DType = tf.int64, name: Any = None
) -> tf.Tensor:
    """Booleans were compared with zero too."""
    with v1.name_scope(name, "count_nonzero", [input]):
        values = v1.convert_to_tensor(input, name="input")
        nonzero = v1.cast(v1.not_equal(values, v1.zeros([], values.dtype)), tf.int64)
        return v1.cast(v1.reduce_sum(nonzero, axis, bool(keepdims)), dtype)


@replaces(internals.segment_sizes)
def segment_sizes(data: tf.Tensor, segment_ids: tf.Tensor, num_segments: Any) -> tf.Tensor:
    """Count the members of each segment, for the unsorted means."""
    if data.shape.ndims is None or segment_ids.shape.ndims is None:
        return NotImplemented
    sizes = v1.unsorted_segment_sum(v1.ones(v1.shape(segment_ids), data.dtype), segment_ids, num_segments)
    return v1.maximum(v1.reshape(sizes, [num_segments] + [1] * (data.shape.ndims - segment_ids.shape.ndims)), 1)
