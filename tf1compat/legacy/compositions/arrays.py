"""Making, slicing and rearranging tensors."""

import numbers
from typing import Any, Callable

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array
from tf1compat._tf.v2.rerouting import replaces, surrounds
from tf1compat.legacy.compositions import changes


@replaces(internals.constant_if_small, before=changes.SMALL_ZEROS_CONSTANT)
def constant_if_small(value: Any, shape: Any, dtype: Any, name: Any, layout: Any = None) -> Any:
    """The constant that `zeros` and `ones` return, or None if they are to build a Fill."""
    if changes.ZEROS_FILLED.happened:
        return None
    return v1.constant(value, dtype, tf.TensorShape(shape).as_list(), name)


@replaces(internals.zeros_like, before=changes.ZEROS_LIKE_CONSTANT)
def zeros_like(tensor: Any, dtype: Any, name: Any, optimize: bool = True, layout: Any = None) -> Any:
    with v1.name_scope(name, "zeros_like", [tensor]) as scope:
        tensor = v1.convert_to_tensor(tensor, name="tensor")
        if dtype is None or dtype == tensor.dtype:
            return gen_array.zeros_like(tensor, name=scope)
        zeros = v1.zeros(v1.shape(tensor), dtype, name=scope)
        zeros.set_shape(tensor.shape)
        return zeros


@replaces(v1.gather, before=changes.GATHER_V2)
def gather(
    params: Any, indices: Any, validate_indices: Any = None, name: Any = None, axis: Any = None, batch_dims: int = 0
) -> Any:
    if batch_dims or tf.is_tensor(axis) or axis or internals.is_resource_variable(params):
        return NotImplemented
    return gen_array.gather(params, indices, name=name)


@surrounds(v1.split)
def split(stock: Callable, value: Any, num_or_size_splits: Any, *args: Any, **kwargs: Any) -> Any:
    if changes.SPLIT_CONVERTS_COUNT.happened and isinstance(num_or_size_splits, (numbers.Integral, v1.Dimension)):
        v1.convert_to_tensor(num_or_size_splits)
    return stock(value, num_or_size_splits, *args, **kwargs)


@replaces(v1.transpose)
def transpose(a: Any, perm: Any = None, name: Any = "transpose", conjugate: bool = False) -> Any:
    if perm is not None or conjugate:
        return NotImplemented
    with v1.name_scope(name, "transpose", [a]) as scope:
        a = v1.convert_to_tensor(a, name="a")
        if a.shape.ndims and changes.STATIC_TRANSPOSE.happened:
            backwards = list(reversed(range(a.shape.ndims)))
        else:
            rank = gen_array.rank(a)
            backwards = (rank - 1) - tf.raw_ops.Range(start=0, limit=rank, delta=1)
        result = gen_array.transpose(a, backwards, name=scope)
        if a.shape.ndims is not None:
            result.set_shape(a.shape.as_list()[::-1])
        return result
