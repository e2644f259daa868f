"""Joining and splitting tensors: `tf.concat`, `tf.split`, and the `tf.pack` and `tf.unpack` of 0.x."""

import numbers
from typing import Any, List, Optional, Sequence

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import gen_array_ops
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Nested, Tensor, TensorLike
from tf1compat.legacy.ambiguity import is_one_integer, only_0x, saw_0x
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import adapts, provides
from tf1compat.legacy.seeds.op_counts import count_unbuilt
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


@replaces(v1.concat, before=changes.CONCAT_V2)
def concat(values: Nested, axis: TensorLike, name: str = "concat") -> Tensor:
    """Build a Concat op, whose first input is the axis, not ConcatV2."""
    if not isinstance(values, (list, tuple)) or len(values) < 2:
        return NotImplemented
    return gen_array_ops.concat(axis, values, name=name)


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


@wraps_calls(v1.split)
def split(
    original: Function, value: TensorLike, num_or_size_splits: TensorLike, *args: Any, **kwargs: Any
) -> List[Tensor]:
    """Count the constant that was made of the number of parts from 1.2 on."""
    if changes.SPLIT_CONVERTS_COUNT.happened and isinstance(num_or_size_splits, (numbers.Integral, v1.Dimension)):
        count_unbuilt(1)
    return original(value, num_or_size_splits, *args, **kwargs)


@provides("split_v", "python.ops.array_ops.split_v", on_tf1=True)
def split_v(
    value: TensorLike,
    size_splits: TensorLike,
    split_dim: TensorLike = 0,
    num: Optional[int] = None,
    name: str = "split_v",
) -> List[Tensor]:
    return tf1.split(value, size_splits, split_dim, num, name)


@provides("pack", "python.ops.array_ops.pack", on_tf1=True)
@only_0x
def pack(values: Sequence[TensorLike], axis: int = 0, name: str = "pack") -> Tensor:
    return tf1.stack(values, axis, name)


@provides("unpack", "python.ops.array_ops.unpack", on_tf1=True)
@only_0x
def unpack(value: TensorLike, num: Optional[int] = None, axis: int = 0, name: str = "unpack") -> List[Tensor]:
    return tf1.unstack(value, num, axis, name)
