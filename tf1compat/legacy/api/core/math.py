"""Arithmetic, as functions and as operators, and other element-wise functions such as `tf.tanh` and `tf.sign`."""

from functools import partial

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import DType, Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import provides_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides, register
from tf1compat.legacy.seeds.op_counts import counted_as, unknown_op_count
from tf1compat.name_tables import NameTable

_ops = internals.gen_math_ops

swapping.replaces(v1.add, why="Build an Add op, not AddV2.")(_ops.add)
swapping.replaces(internals.math_ops._add_dispatch, changes.ADD_V2, why="Build an Add op for +, not AddV2.")(_ops.add)
swapping.replaces(v1.div, changes.FLOOR_DIVISION, why="Build a Div op, which rounds integers towards zero.")(_ops.div)
swapping.replaces(internals.math_ops.mod, changes.FLOOR_DIVISION, why="Give % the sign of the dividend.")(_ops.mod)
register(NameTable(names={"mod": _ops.mod}, before=changes.FLOOR_DIVISION))
swapping.replaces(v1.sign, why="Build a Sign op. Today a complex number is divided by its magnitude.")(_ops.sign)
if v1.tanh is not _ops.tanh:  # On TensorFlow 2.15 they are one function.
    swapping.replaces(v1.tanh, why="Build a Tanh op. Today float64 has a gradient that overrides miss.")(_ops.tanh)


@provides_0x("sub", "python.ops.math_ops.sub")
def sub(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Sub(x=x, y=y, name=name)


@provides_0x("mul", "python.ops.math_ops.mul")
def mul(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Mul(x=x, y=y, name=name)


@provides_0x("neg", "python.ops.math_ops.neg")
def neg(x: TensorLike, name: Name = None) -> Tensor:
    return tf1.negative(x, name=name)


@provides_0x("inv", "python.ops.math_ops.inv")
def inv(x: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Inv(x=x, name=name)


@swapping.replaces(v1.floordiv, before=changes.FLOOR_DIVISION)
def floordiv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Div op, and round down only if it is floating-point."""
    with v1.name_scope(name, "floordiv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        return v1.floor(_ops.div(x, y), name=scope) if x.dtype.is_floating else _ops.div(x, y, scope)


@swapping.replaces(v1.truediv, before=changes.FLOOR_DIVISION)
def truediv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Div op, not RealDiv, after casting integers to floating point."""
    with v1.name_scope(name, "truediv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        y = v1.convert_to_tensor(y, x.dtype.base_dtype, name="y")
        if x.dtype.is_integer:
            wide_enough = tf.float32 if x.dtype.size <= 2 else tf.float64
            x, y = v1.cast(x, wide_enough), v1.cast(y, wide_enough)
        return _ops.div(x, y, scope)


@swapping.replaces(v1.angle)
def angle(input: TensorLike, name: Name = None) -> Tensor:
    """Give a real number an angle of zero, even a negative one."""
    if not tf.is_tensor(input) or input.dtype.is_complex:
        return NotImplemented
    with v1.name_scope(name, "Angle", [input]):
        return v1.zeros_like(input)


@provides_0x("complex_abs", "python.ops.math_ops.complex_abs")
def complex_abs(x: TensorLike, name: Name = None) -> Tensor:
    x = tf.convert_to_tensor(x)
    return tf.raw_ops.ComplexAbs(x=x, Tout=x.dtype.real_dtype, name=name)


@swapping.replaces(v1.saturate_cast)
def saturate_cast(value: TensorLike, dtype: DType, name: Name = None) -> Tensor:
    """Limit the value with a Maximum and a Minimum, each only if the new dtype's range calls for it."""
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


@swapping.wraps_calls(_ops.betainc)
def betainc(original: Function, a: TensorLike, b: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """Give NaN where `a` or `b` is zero, as the kernel still does where one is negative. Today it gives the limit."""
    dtype = next((value.dtype.base_dtype for value in (a, b, x) if tf.is_tensor(value)), None)
    a = v1.convert_to_tensor(a, dtype, name="a")
    b = v1.convert_to_tensor(b, a.dtype.base_dtype, name="b")
    with counted_as(0), v1.name_scope("nonzero"):
        a, b = (_ops.sub(value, v1.cast(v1.equal(value, 0), value.dtype.base_dtype)) for value in (a, b))
    return original(a, b, x, name)


@provides("raw_ops.CompareAndBitpack", "python.ops.math_ops.compare_and_bitpack")
def compare_and_bitpack(input: TensorLike, threshold: TensorLike, name: Name = None) -> Tensor:
    """Pack eight comparisons into each byte, the first into the highest bit. Booleans are packed as they are."""
    with v1.name_scope(name, "CompareAndBitpack", [input, threshold]) as scope:
        input = v1.convert_to_tensor(input, name="input")
        bits = input if input.dtype.is_bool else input > threshold
        groups = v1.reshape(
            v1.cast(bits, tf.int32), v1.concat([v1.shape(input)[:-1], [v1.shape(input)[-1] // 8, 8]], 0)
        )
        return v1.cast(v1.reduce_sum(groups * [128, 64, 32, 16, 8, 4, 2, 1], -1), tf.uint8, name=scope)


def _unscaled(scaled_bessel: Function, default_name: str, x: TensorLike, name: Name = None) -> Tensor:
    """Multiply the scaled Bessel function by an exponential. Today this is one op."""
    with v1.name_scope(name, default_name, [x]):
        return v1.exp(v1.abs(x)) * scaled_bessel(x)


swapping.replaces(tf.math.bessel_i0)(partial(_unscaled, tf.math.bessel_i0e, "bessel_i0"))
swapping.replaces(tf.math.bessel_i1)(partial(_unscaled, tf.math.bessel_i1e, "bessel_i1"))
unknown_op_count("lbeta", before=changes.OP_COUNTS_1_1)
