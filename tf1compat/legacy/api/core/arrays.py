"""Joining, splitting and rearranging tensors: `tf.concat`, `tf.split`, `tf.pack`, `tf.reverse` and others."""

import numbers
from typing import Any, List, Optional, Sequence, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, Function, Name, Nested, Tensor, TensorLike
from tf1compat.legacy.ambiguity import is_one_integer, provides_0x, saw_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import adapts, provides
from tf1compat.legacy.seeds.op_counts import computes_extra_ops, unknown_op_count
from tf1compat.signatures import OldSignature

_CONCAT_IN_0X = OldSignature("concat_dim values name", renamed={"concat_dim": "axis"})
_SPLIT_IN_0X = OldSignature("split_dim num_split value name", {"split_dim": "axis", "num_split": "num_or_size_splits"})


@adapts("concat", on_tf1=True)
def concat_in_either_order(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take the axis first, as 0.x did, if the arguments show that this is meant."""
    tensor_then_list = len(args) > 1 and tf.is_tensor(args[0]) and isinstance(args[1], (list, tuple))
    if "concat_dim" in kwargs or tensor_then_list or (args and (is_one_integer(args[0]) or "values" in kwargs)):
        saw_0x("concat(concat_dim, values)")
        return _CONCAT_IN_0X(original, *args, **kwargs)
    return original(*args, **kwargs)


@swapping.replaces(v1.concat, before=changes.CONCAT_V2)
def concat(values: Nested, axis: TensorLike, name: str = "concat") -> Tensor:
    """Build a Concat op, whose first input is the axis, not ConcatV2."""
    if not isinstance(values, (list, tuple)) or len(values) < 2:
        return NotImplemented
    return internals.gen_array_ops.concat(axis, values, name=name)


@provides("concat_v2", "python.ops.array_ops.concat_v2", on_tf1=True)
def concat_v2(values: Sequence[TensorLike], axis: TensorLike, name: str = "concat_v2") -> Tensor:
    return tf.concat(values, axis, name)


@adapts("split", on_tf1=True)
def split_in_either_order(original: Function, *args: Any, **kwargs: Any) -> List[Tensor]:
    """Take the axis first and the tensor last, as 0.x did, if the arguments show that this is meant."""
    if "split_dim" in kwargs or "num_split" in kwargs or (args and (is_one_integer(args[0]) or "value" in kwargs)):
        saw_0x("split(split_dim, num_split, value)")
        return _SPLIT_IN_0X(original, *args, **kwargs)
    return original(*args, **kwargs)


@computes_extra_ops(v1.split)
def split(value: TensorLike, num_or_size_splits: TensorLike, *args: Any, **kwargs: Any) -> int:
    """Count the constant that was made of the number of parts from 1.2 on."""
    is_number = isinstance(num_or_size_splits, (numbers.Integral, v1.Dimension))
    return 1 if is_number and changes.SPLIT_CONVERTS_COUNT.happened else 0


@provides("split_v", "python.ops.array_ops.split_v", on_tf1=True)
def split_v(
    value: TensorLike,
    size_splits: TensorLike,
    split_dim: TensorLike = 0,
    num: Optional[int] = None,
    name: str = "split_v",
) -> List[Tensor]:
    return tf1.split(value, size_splits, split_dim, num, name)


@provides_0x("pack", "python.ops.array_ops.pack")
def pack(values: Sequence[TensorLike], axis: int = 0, name: str = "pack") -> Tensor:
    return tf1.stack(values, axis, name)


@provides_0x("unpack", "python.ops.array_ops.unpack")
def unpack(value: TensorLike, num: Optional[int] = None, axis: int = 0, name: str = "unpack") -> List[Tensor]:
    return tf1.unstack(value, num, axis, name)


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


@swapping.replaces(v1.transpose)
def transpose(a: TensorLike, perm: Axes = None, name: str = "transpose", conjugate: bool = False) -> Tensor:
    """Compute the default permutation in the graph with the old ops, unless the rank is known from 1.13 on."""
    if perm is not None or conjugate:
        return NotImplemented
    with v1.name_scope(name, "transpose", [a]) as scope:
        a = v1.convert_to_tensor(a, name="a")
        if a.shape.ndims and changes.STATIC_TRANSPOSE.happened:
            backwards = list(reversed(range(a.shape.ndims)))
        else:
            rank = internals.gen_array_ops.rank(a)
            backwards = (rank - 1) - tf.raw_ops.Range(start=0, limit=rank, delta=1)
        result = internals.gen_array_ops.transpose(a, backwards, name=scope)
        if a.shape.ndims is not None:
            result.set_shape(a.shape.as_list()[::-1])
        return result


@swapping.replaces(internals.sort_ops._ascending_sort)
def ascending_sort(values: Tensor, axis: int, return_argsort: bool = False) -> Tensor:
    """Sort the negated values in descending order. Today 1 is also subtracted from signed integers."""
    if values.dtype.is_unsigned:
        return NotImplemented
    descending = internals.sort_ops._descending_sort(-values, axis, return_argsort)
    return descending if return_argsort else -descending


@computes_extra_ops(internals.sort_ops._descending_sort)
def descending_sort(values: Tensor, axis: int, *args: Any, **kwargs: Any) -> int:
    """Count two more ops for an unknown rank, where the axis was moved to the end by a concat of ranges."""
    return 2 if values.shape.ndims is None and axis != -1 else 0


@computes_extra_ops(v1.one_hot)
def one_hot(*args: Any, **kwargs: Any) -> int:
    """Count a second constant for each of `on_value` and `off_value` that is given as a number."""
    given = [*args[2:4], kwargs.get("on_value"), kwargs.get("off_value")]
    return sum(not (value is None or tf.is_tensor(value)) for value in given)


@computes_extra_ops(v1.sequence_mask, before=changes.SEQUENCE_MASK_CLAMPED)
def sequence_mask(lengths: TensorLike, maxlen: Optional[TensorLike] = None, *args: Any, **kwargs: Any) -> int:
    """Leave out of the count the two ops that today raise a negative greatest length to zero."""
    return -2 if maxlen is None else 0


@computes_extra_ops(v1.shape_n, before=changes.SHAPE_N_PLAIN)
def shape_n(input: Sequence[TensorLike], *args: Any, **kwargs: Any) -> int:
    """Count the constant that stood for each known shape from 1.5 to 1.8."""
    known = [tensor for tensor in input if tf.is_tensor(tensor) and tensor.shape.is_fully_defined()]
    return len(known) if changes.SHAPE_N_CONSTANTS.happened else 0


@provides_0x("select", "python.ops.math_ops.select")
def select(condition: TensorLike, t: TensorLike, e: TensorLike, name: Name = None) -> Tensor:
    return tf.raw_ops.Select(condition=condition, x=t, y=e, name=name)


@provides_0x("list_diff", "listdiff")
def list_diff(x: TensorLike, y: TensorLike, name: Name = None) -> Tuple[Tensor, Tensor]:
    return tf.raw_ops.ListDiff(x=x, y=y, name=name)


unknown_op_count("sequence_mask", before=changes.OP_COUNTS_1_0)
