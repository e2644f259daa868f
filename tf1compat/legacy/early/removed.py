"""Array and math functions that 1.0 renamed or removed, with the parameters and op names that they had."""

from typing import Any, Optional

from tf1compat._tf import tf
from tf1compat.legacy.early.ambiguity import only_0x
from tf1compat.legacy.namespace import tf1

__all__ = [
    "batch_matmul",
    "complex_abs",
    "concat_v2",
    "inv",
    "list_diff",
    "mul",
    "neg",
    "pack",
    "select",
    "split_v",
    "sub",
    "unpack",
]


@only_0x
def mul(x: Any, y: Any, name: Optional[str] = None) -> Any:
    return tf.raw_ops.Mul(x=x, y=y, name=name)


@only_0x
def sub(x: Any, y: Any, name: Optional[str] = None) -> Any:
    return tf.raw_ops.Sub(x=x, y=y, name=name)


@only_0x
def neg(x: Any, name: Optional[str] = None) -> Any:
    return tf1.negative(x, name=name)


@only_0x
def inv(x: Any, name: Optional[str] = None) -> Any:
    return tf.raw_ops.Inv(x=x, name=name)


@only_0x
def complex_abs(x: Any, name: Optional[str] = None) -> Any:
    x = tf.convert_to_tensor(x)
    return tf.raw_ops.ComplexAbs(x=x, Tout=x.dtype.real_dtype, name=name)


@only_0x
def select(condition: Any, t: Any, e: Any, name: Optional[str] = None) -> Any:
    return tf.raw_ops.Select(condition=condition, x=t, y=e, name=name)


@only_0x
def batch_matmul(x: Any, y: Any, adj_x: bool = False, adj_y: bool = False, name: Optional[str] = None) -> Any:
    return tf.raw_ops.BatchMatMul(x=x, y=y, adj_x=adj_x, adj_y=adj_y, name=name)


@only_0x
def pack(values: Any, axis: int = 0, name: str = "pack") -> Any:
    return tf1.stack(values, axis, name)


@only_0x
def unpack(value: Any, num: Optional[int] = None, axis: int = 0, name: str = "unpack") -> Any:
    return tf1.unstack(value, num, axis, name)


@only_0x
def list_diff(x: Any, y: Any, name: Optional[str] = None) -> Any:
    return tf.raw_ops.ListDiff(x=x, y=y, name=name)


def concat_v2(values: Any, axis: Any, name: str = "concat_v2") -> Any:
    # Not tf1.concat, which is the op Concat when 0.12 is emulated.
    return tf.concat(values, axis, name)


def split_v(value: Any, size_splits: Any, split_dim: Any = 0, num: Optional[int] = None, name: str = "split_v") -> Any:
    return tf1.split(value, size_splits, split_dim, num, name)
