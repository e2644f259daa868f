"""Cropping, padding and flipping images."""

import numbers
from typing import Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.internals import control_flow_ops, image_ops_impl
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.api.image.checks import as_batch, check, checked_images
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@replaces(v1.image.crop_to_bounding_box)
def crop_to_bounding_box(
    image: TensorLike,
    offset_height: TensorLike,
    offset_width: TensorLike,
    target_height: TensorLike,
    target_width: TensorLike,
) -> Tensor:
    """Assert on the batch size too, and slice with -1 for the batch and the channels."""
    with v1.name_scope(None, "crop_to_bounding_box", [image]):
        images, single = as_batch(image)
        checks = image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
        count, height, width, depth = image_ops_impl._ImageDimensions(images, 4)
        for offset in (offset_width, offset_height):
            checks += check(offset >= 0, "The offsets of a crop must not be negative.")
        for target in (target_width, target_height):
            checks += check(target > 0, "The sizes of a crop must be positive.")
        for size, target, offset in ((width, target_width, offset_width), (height, target_height, offset_height)):
            checks += check(size >= target + offset, "The crop must lie inside the image.")
        images = control_flow_ops.with_dependencies(checks, images)
        corner = v1.stack([0, offset_height, offset_width, 0])
        cropped = v1.slice(images, corner, v1.stack([-1, target_height, target_width, -1]))
        sizes = count, target_height, target_width, depth
        cropped.set_shape([None if tf.is_tensor(size) else size for size in sizes])
        return v1.squeeze(cropped, [0]) if single else cropped


unknown_op_count("image.crop_to_bounding_box", "image.pad_to_bounding_box", before=changes.OP_COUNTS_1_1)


@wraps_calls(v1.image.central_crop)
def central_crop(original: Function, image: TensorLike, central_fraction: TensorLike) -> Tensor:
    """Keep the fraction in float64. Today it passes through float32, which can move an edge by one pixel."""
    if not isinstance(central_fraction, numbers.Real):
        return original(image, central_fraction)
    if changes.CENTRAL_CROP_STATIC.happened or not 0 < float(central_fraction) < 1:
        return original(image, np.float64(central_fraction))
    with v1.name_scope(None, "central_crop", [image]):
        image = checked_images(v1.convert_to_tensor(image, name="image"))
        shape = v1.shape(image)
        margins = [_margin(shape[axis], float(central_fraction)) for axis in (0, 1)]
        sizes = [shape[axis] - margin * 2 for axis, margin in enumerate(margins)]
        cropped = v1.slice(image, v1.stack([*margins, 0]), v1.stack([*sizes, -1]))
        cropped.set_shape([None, None, image.shape[2]])
        return cropped


def _margin(size: Tensor, central_fraction: float) -> Tensor:
    if not changes.CENTRAL_CROP_EXACT.happened:
        return v1.div(size, int(1 / ((1 - central_fraction) / 2)))
    size = v1.to_double(size)
    return v1.to_int32((size - size * central_fraction) / 2)


def _random_flip(axis: int) -> Function:
    def flip(image: TensorLike, seed: Optional[int] = None) -> Tensor:
        """Choose the direction of the axis without a `cond`."""
        image = checked_images(v1.convert_to_tensor(image, name="image"))
        chance = v1.random_uniform([], 0, 1.0, seed=seed)
        if changes.REVERSE_TAKES_AXES.happened:
            return image[(slice(None),) * axis + (slice(None, None, v1.where(chance < 0.5, -1, 1)),)]
        per_axis = [chance if index == axis else 1.0 for index in range(3)]
        return tf.raw_ops.Reverse(tensor=image, dims=v1.less(v1.stack(per_axis), 0.5))

    return flip


replaces(v1.image.random_flip_up_down, before=changes.RANDOM_FLIP_COND)(_random_flip(0))
replaces(v1.image.random_flip_left_right, before=changes.RANDOM_FLIP_COND)(_random_flip(1))
unknown_op_count("image.flip_left_right", "image.flip_up_down", "image.transpose_image", before=changes.OP_COUNTS_1_2)
unknown_op_count("image.rot90", before=changes.OP_COUNTS_1_5)
