"""Clipping by value and by norm."""

from typing import List, Optional, Sequence, Tuple

from tf1compat import changes
from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import Axes, Grad, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@swapping.replaces(v1.clip_by_value, before=changes.CLIP_BY_VALUE_COMPOSED)
def clip_by_value(t: TensorLike, clip_value_min: TensorLike, clip_value_max: TensorLike, name: Name = None) -> Tensor:
    """Build one ClipByValue op, as 1.8 alone did."""
    if not changes.CLIP_BY_VALUE_OP.happened:
        return NotImplemented
    with v1.name_scope(name, "clip_by_value", [t, clip_value_min, clip_value_max]) as scope:
        return tf.raw_ops.ClipByValue(t=t, clip_value_min=clip_value_min, clip_value_max=clip_value_max, name=scope)


@swapping.replaces(v1.clip_by_norm)
def clip_by_norm(t: TensorLike, clip_norm: TensorLike, axes: Axes = None, name: Name = None) -> Tensor:
    """Use the formula of the emulated version, whose gradient at zero is finite only from 1.12 on."""
    guarded = changes.CLIP_BY_NORM_GUARDED.happened
    if guarded and isinstance(t, tf.IndexedSlices):
        return tf.IndexedSlices(clip_by_norm(t.values, clip_norm, axes, name), t.indices, t.dense_shape)
    with v1.name_scope(name, "clip_by_norm", [t, clip_norm]) as scope:
        t = v1.convert_to_tensor(t, name="t")
        squares = v1.reduce_sum(t * t, axes, keepdims=True)
        if guarded:
            positive = squares > 0
            norm = v1.where(positive, v1.sqrt(v1.where(positive, squares, v1.ones_like(squares))), squares)
            clipped = t * clip_norm / v1.maximum(norm, clip_norm)
        elif changes.CLIP_BY_NORM_DIVIDES.happened:
            clipped = t * clip_norm / v1.maximum(v1.sqrt(squares), clip_norm)
        else:
            clipped = t * clip_norm * v1.minimum(v1.rsqrt(squares), v1.constant(1.0, t.dtype) / clip_norm)
        return v1.identity(clipped, name=scope)


@swapping.replaces(v1.clip_by_global_norm)
def clip_by_global_norm(
    t_list: Sequence[Grad], clip_norm: TensorLike, use_norm: Optional[TensorLike] = None, name: Name = None
) -> Tuple[List[Grad], Tensor]:
    """Treat a norm that is not finite as the emulated version did: fail from 1.11 on, and give NaN from 1.14 on."""
    if not isinstance(t_list, (list, tuple)):
        return NotImplemented
    norm = v1.global_norm(t_list, name) if use_norm is None else use_norm
    if changes.GLOBAL_NORM_CHECKED.happened and not changes.GLOBAL_NORM_NAN.happened:
        norm = v1.verify_tensor_all_finite(norm, "The global norm is Inf or NaN.")
    with v1.name_scope(name, "clip_by_global_norm", [*t_list, clip_norm]) as scope:
        scale = clip_norm * v1.minimum(1.0 / norm, v1.constant(1.0, norm.dtype) / clip_norm)
        if changes.GLOBAL_NORM_NAN.happened:
            scale = v1.where(v1.is_finite(norm), scale, v1.constant(float("nan"), norm.dtype))
        return [_scaled(tensor, scale, f"{scope}_{index}") for index, tensor in enumerate(t_list)], norm


def _scaled(tensor: Optional[TensorLike], scale: Tensor, name: str) -> Optional[Tensor]:
    if tensor is None:
        return None
    if isinstance(tensor, tf.IndexedSlices):
        return tf.IndexedSlices(_scaled(tensor.values, scale, name), tensor.indices, tensor.dense_shape)
    tensor = v1.convert_to_tensor(tensor)
    with v1.colocate_with(tensor):
        return v1.identity(tensor * scale, name=name)


unknown_op_count("clip_by_average_norm", before=changes.OP_COUNTS_1_4)
