"""Element-wise functions: `tf.tanh`, `tf.sign`, `tf.angle`, `tf.saturate_cast` and others."""

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_math_ops
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import DType, Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import only_0x
from tf1compat.legacy.registry import provides
from tf1compat.legacy.seeds.op_counts import unknown_op_count


def tanh(x: TensorLike, name: Name = None) -> Tensor:
    """Build the plain op. Today float64 has a custom gradient, which overrides of Tanh don't reach."""
    return gen_math_ops.tanh(x, name=name)


# On TensorFlow 2.15 they are one function.
if v1.tanh is not gen_math_ops.tanh:
    replaces(v1.tanh)(tanh)


@replaces(v1.sign)
def sign(x: TensorLike, name: Name = None) -> Tensor:
    """Build the plain op, also for complex numbers. Today those are divided by their magnitude."""
    return gen_math_ops.sign(x, name=name)


@replaces(v1.angle)
def angle(input: TensorLike, name: Name = None) -> Tensor:
    """Give a real number an angle of zero, even a negative one."""
    if not tf.is_tensor(input) or input.dtype.is_complex:
        return NotImplemented
    with v1.name_scope(name, "Angle", [input]):
        return v1.zeros_like(input)


@provides("complex_abs", "python.ops.math_ops.complex_abs", on_tf1=True)
@only_0x
def complex_abs(x: TensorLike, name: Name = None) -> Tensor:
    x = tf.convert_to_tensor(x)
    return tf.raw_ops.ComplexAbs(x=x, Tout=x.dtype.real_dtype, name=name)


@replaces(v1.saturate_cast)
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


def _unscaled(scaled_bessel: Function, default_name: str) -> Function:
    def bessel(x: TensorLike, name: Name = None) -> Tensor:
        """Multiply the scaled Bessel function by an exponential. Today this is one op."""
        with v1.name_scope(name, default_name, [x]):
            return v1.exp(v1.abs(x)) * scaled_bessel(x)

    return bessel


replaces(tf.math.bessel_i0)(_unscaled(tf.math.bessel_i0e, "bessel_i0"))
replaces(tf.math.bessel_i1)(_unscaled(tf.math.bessel_i1e, "bessel_i1"))
unknown_op_count("lbeta", before=changes.OP_COUNTS_1_1)
