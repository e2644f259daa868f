"""Adding, subtracting, multiplying and dividing, as functions and as operators."""

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_math_ops, math_ops
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import only_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides, register
from tf1compat.name_tables import NameTable


@replaces(v1.add)
@replaces(math_ops._add_dispatch, before=changes.ADD_V2)
def add(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build an Add op, not AddV2."""
    return gen_math_ops.add(x, y, name=name)


@provides("sub", "python.ops.math_ops.sub", on_tf1=True)
@only_0x
def sub(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Sub(x=x, y=y, name=name)


@provides("mul", "python.ops.math_ops.mul", on_tf1=True)
@only_0x
def mul(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Mul(x=x, y=y, name=name)


@provides("neg", "python.ops.math_ops.neg", on_tf1=True)
@only_0x
def neg(x: TensorLike, name: Name = None) -> Tensor:
    return tf1.negative(x, name=name)


@provides("inv", "python.ops.math_ops.inv", on_tf1=True)
@only_0x
def inv(x: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Inv(x=x, name=name)


@replaces(v1.div, before=changes.FLOOR_DIVISION)
def div(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Div op, which rounds the quotient of integers towards zero."""
    return gen_math_ops.div(x, y, name=name)


@replaces(v1.floordiv, before=changes.FLOOR_DIVISION)
def floordiv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Div op, and round down only if it is floating-point."""
    with v1.name_scope(name, "floordiv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        return v1.floor(div(x, y), name=scope) if x.dtype.is_floating else div(x, y, scope)


@replaces(v1.truediv, before=changes.FLOOR_DIVISION)
def truediv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Div op, not RealDiv, after casting integers to floating point."""
    with v1.name_scope(name, "truediv", [x, y]) as scope:
        x = v1.convert_to_tensor(x, name="x")
        y = v1.convert_to_tensor(y, x.dtype.base_dtype, name="y")
        if x.dtype.is_integer:
            wide_enough = tf.float32 if x.dtype.size <= 2 else tf.float64
            x, y = v1.cast(x, wide_enough), v1.cast(y, wide_enough)
        return div(x, y, scope)


@replaces(math_ops.mod, before=changes.FLOOR_DIVISION)
def mod(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Build a Mod op for the % operator, whose result has the sign of the dividend."""
    return gen_math_ops.mod(x, y, name=name)


register(NameTable(names={"mod": gen_math_ops.mod}, before=changes.FLOOR_DIVISION))
