"""Rearranging and selecting: `tf.reverse`, `tf.transpose`, `tf.sort`, `tf.one_hot`, `tf.select` and others."""

from typing import Any, List, Optional, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_array_ops, sort_ops
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Axes, Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import only_0x, saw_0x
from tf1compat.legacy.registry import adapts, provides
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count
from tf1compat.signatures import OldSignature


@adapts("reverse", on_tf1=True)
def reverse(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take one boolean for each axis, as 0.x did, as well as a list of axes."""
    given = OldSignature("tensor axis name", renamed={"dims": "axis"}).keywords(args, kwargs)
    if not _is_mask(given.get("axis")):
        return original(**given)
    saw_0x("reverse(tensor, dims)")
    return tf.raw_ops.Reverse(dims=given.pop("axis"), **given)


def _is_mask(axes: Axes) -> bool:
    if tf.is_tensor(axes):
        return axes.dtype == tf.bool
    return isinstance(axes, (list, tuple, np.ndarray)) and any(isinstance(axis, (bool, np.bool_)) for axis in axes)


@replaces(v1.transpose)
def transpose(a: TensorLike, perm: Axes = None, name: str = "transpose", conjugate: bool = False) -> Tensor:
    """Compute the default permutation in the graph with the old ops, unless the rank is known from 1.13 on."""
    if perm is not None or conjugate:
        return NotImplemented
    with v1.name_scope(name, "transpose", [a]) as scope:
        a = v1.convert_to_tensor(a, name="a")
        if a.shape.ndims and changes.STATIC_TRANSPOSE.happened:
            backwards = list(reversed(range(a.shape.ndims)))
        else:
            rank = gen_array_ops.rank(a)
            backwards = (rank - 1) - tf.raw_ops.Range(start=0, limit=rank, delta=1)
        result = gen_array_ops.transpose(a, backwards, name=scope)
        if a.shape.ndims is not None:
            result.set_shape(a.shape.as_list()[::-1])
        return result


@replaces(sort_ops._ascending_sort)
def ascending_sort(values: Tensor, axis: int, return_argsort: bool = False) -> Tensor:
    """Sort the negated values in descending order. Today 1 is also subtracted from signed integers."""
    if values.dtype.is_unsigned:
        return NotImplemented
    descending = sort_ops._descending_sort(-values, axis, return_argsort)
    return descending if return_argsort else -descending


@wraps_calls(sort_ops._descending_sort)
def descending_sort(original: Function, values: Tensor, axis: int, *args: Any, **kwargs: Any) -> Tensor:
    """Count two more ops for an unknown rank, where the axis was moved to the end by a concat of ranges."""
    if values.shape.ndims is None and axis != -1:
        count_unbuilt(2)
    return original(values, axis, *args, **kwargs)


@wraps_calls(v1.one_hot)
def one_hot(
    original: Function,
    indices: TensorLike,
    depth: TensorLike,
    on_value: Optional[TensorLike] = None,
    off_value: Optional[TensorLike] = None,
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    """Count a second constant for each of `on_value` and `off_value` that is given as a number."""
    count_unbuilt(sum(not (value is None or tf.is_tensor(value)) for value in (on_value, off_value)))
    return original(indices, depth, on_value, off_value, *args, **kwargs)


@wraps_calls(v1.sequence_mask, before=changes.SEQUENCE_MASK_CLAMPED)
def sequence_mask(
    original: Function, lengths: TensorLike, maxlen: Optional[TensorLike] = None, *args: Any, **kwargs: Any
) -> Tensor:
    """Leave out of the count the two ops that today raise a negative greatest length to zero."""
    if maxlen is None:
        count_unbuilt(-2)
    return original(lengths, maxlen, *args, **kwargs)


unknown_op_count("sequence_mask", before=changes.OP_COUNTS_1_0)


@wraps_calls(v1.shape_n, before=changes.SHAPE_N_PLAIN)
def shape_n(original: Function, input: Sequence[TensorLike], *args: Any, **kwargs: Any) -> List[Tensor]:
    """Count the constant that stood for each known shape from 1.5 to 1.8."""
    if changes.SHAPE_N_CONSTANTS.happened:
        count_unbuilt(sum(tf.is_tensor(tensor) and tensor.shape.is_fully_defined() for tensor in input))
    return original(input, *args, **kwargs)


@provides("select", "python.ops.math_ops.select", on_tf1=True)
@only_0x
def select(condition: TensorLike, t: TensorLike, e: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Select(condition=condition, x=t, y=e, name=name)


@provides("list_diff", "listdiff", on_tf1=True)
@only_0x
def list_diff(x: TensorLike, y: TensorLike, name: Name = None) -> Tuple[Tensor, Tensor]:
    return tf.raw_ops.ListDiff(x=x, y=y, name=name)
