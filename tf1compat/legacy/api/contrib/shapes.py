"""Sizes of tensors, whether shapes hold `Dimension` objects (TF1) or plain numbers (TF2)."""

from typing import Any

from tf1compat.legacy.namespace import tf1


def static_size(tensor: Any, axis: int) -> Any:
    """The size along `axis`, or None if it is unknown until the graph runs."""
    return None if tensor.shape.ndims is None else tensor.shape.as_list()[axis]


def size(tensor: Any, axis: int) -> Any:
    """The size along `axis`: a number where it is known, else a tensor."""
    known = static_size(tensor, axis)
    return tf1.shape(tensor)[axis] if known is None else known


def depth(tensor: Any) -> int:
    """The size of the last axis, for making a variable of it."""
    known = static_size(tensor, -1)
    if known is None:
        raise ValueError(f"the last dimension of {tensor} must be known; give it with set_shape()")
    return known


def of_rank(value: Any, name: str, *ranks: int, dtype: Any = None) -> Any:
    tensor = tf1.convert_to_tensor(value, dtype=dtype, name=name)
    if tensor.shape.ndims not in ranks:
        raise ValueError(f"{name} must have rank {' or '.join(map(str, ranks))}, but its shape is {tensor.shape}")
    return tensor
