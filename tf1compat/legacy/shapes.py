"""Sizes of tensors, whether shapes hold `Dimension` objects (TF1) or plain numbers (TF2)."""

from typing import Optional

from tf1compat.aliases import DType, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1


def static_size(tensor: Tensor, axis: int) -> Optional[int]:
    """Return the size along `axis`, or None if it is unknown until the graph runs."""
    return None if tensor.shape.ndims is None else tensor.shape.as_list()[axis]


def size(tensor: Tensor, axis: int) -> TensorLike:
    """Return the size along `axis`: a number where it is known, else a tensor."""
    known = static_size(tensor, axis)
    return tf1.shape(tensor)[axis] if known is None else known


def depth(tensor: Tensor) -> int:
    """Return the size of the last axis, which must be known while the graph is built."""
    known = static_size(tensor, -1)
    if known is None:
        raise ValueError(f"the last dimension of {tensor} must be known; give it with set_shape()")
    return known


def of_rank(value: TensorLike, name: str, *ranks: int, dtype: Optional[DType] = None) -> Tensor:
    """Convert `value` to a tensor, and check that it has one of `ranks`."""
    tensor = tf1.convert_to_tensor(value, dtype=dtype, name=name)
    if tensor.shape.ndims not in ranks:
        raise ValueError(f"{name} must have rank {' or '.join(map(str, ranks))}, but its shape is {tensor.shape}")
    return tensor
