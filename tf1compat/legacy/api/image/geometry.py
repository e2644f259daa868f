"""Checking the shape of images, and cropping, padding, flipping and resizing them. Also choosing among boxes."""

import numbers
from functools import partial
from typing import Any, List, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Operation, Tensor, TensorLike
from tf1compat.legacy.ambiguity import is_one_integer, saw_0x
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import computes_extra_ops, unknown_op_count
from tf1compat.signatures import OldSignature


@swapping.replaces(internals.image_ops_impl._CheckAtLeast3DImage)
def check_images(image: Tensor, require_static: bool = True) -> List[Operation]:
    """Return assertions on the sizes that are not known yet. Today the batch size is not among them."""
    if require_static or image.shape.is_fully_defined() or image.shape.ndims in (0, 1, 2):
        return NotImplemented
    checks = [v1.assert_positive(v1.shape(image), ["Each size of an image must be positive."])]
    if changes.IMAGE_RANK_CHECKED.happened:
        checks.append(v1.assert_greater_equal(v1.rank(image), 3, message="An image needs three axes."))
    return checks


@swapping.replaces(internals.image_ops_impl._AssertAtLeast3DImage)
def checked_single_image(image: Tensor) -> Tensor:
    """Take a tensor of unknown rank for one image. Today flips and rotations branch on the rank."""
    checked = checked_images(image)
    if checked.shape.ndims is None:
        checked.set_shape([None] * 3)
    return checked


def checked_images(images: Tensor) -> Tensor:
    """Return the images behind the assertions on their shape. Before 1.2 these were built, but nothing ran them."""
    checks = internals.image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
    return internals.control_flow_ops.with_dependencies(checks, images) if changes.IMAGE_CHECKS_RUN.happened else images


def _as_batch(image: TensorLike) -> Tuple[Tensor, bool]:
    """Return `image` with a batch axis, and whether that had to be added."""
    image = v1.convert_to_tensor(image, name="image")
    if image.shape.ndims == 4:
        return image, False
    batch = v1.expand_dims(image, 0)
    batch.set_shape([None] * 4)
    return batch, True


def _check(condition: TensorLike, message: str) -> List[Operation]:
    """Raise ValueError if `condition` is false, or return the assertion of a condition that is a tensor."""
    return internals.image_ops_impl._assert(condition, ValueError, message)


@swapping.replaces(v1.image.crop_to_bounding_box)
def crop_to_bounding_box(
    image: TensorLike,
    offset_height: TensorLike,
    offset_width: TensorLike,
    target_height: TensorLike,
    target_width: TensorLike,
) -> Tensor:
    """Assert on the batch size too, and slice with -1 for the batch and the channels."""
    with v1.name_scope(None, "crop_to_bounding_box", [image]):
        images, single = _as_batch(image)
        checks = internals.image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
        count, height, width, depth = internals.image_ops_impl._ImageDimensions(images, 4)
        for offset in (offset_width, offset_height):
            checks += _check(offset >= 0, "The offsets of a crop must not be negative.")
        for target in (target_width, target_height):
            checks += _check(target > 0, "The sizes of a crop must be positive.")
        for size, target, offset in ((width, target_width, offset_width), (height, target_height, offset_height)):
            checks += _check(size >= target + offset, "The crop must lie inside the image.")
        images = internals.control_flow_ops.with_dependencies(checks, images)
        corner = v1.stack([0, offset_height, offset_width, 0])
        cropped = v1.slice(images, corner, v1.stack([-1, target_height, target_width, -1]))
        sizes = count, target_height, target_width, depth
        cropped.set_shape([None if tf.is_tensor(size) else size for size in sizes])
        return v1.squeeze(cropped, [0]) if single else cropped


@swapping.wraps_calls(v1.image.central_crop)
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


def _random_flip(axis: int, image: TensorLike, seed: Optional[int] = None) -> Tensor:
    """Choose the direction of the axis without a `cond`."""
    image = checked_images(v1.convert_to_tensor(image, name="image"))
    chance = v1.random_uniform([], 0, 1.0, seed=seed)
    if changes.REVERSE_TAKES_AXES.happened:
        return image[(slice(None),) * axis + (slice(None, None, v1.where(chance < 0.5, -1, 1)),)]
    per_axis = [chance if index == axis else 1.0 for index in range(3)]
    return tf.raw_ops.Reverse(tensor=image, dims=v1.less(v1.stack(per_axis), 0.5))


swapping.replaces(v1.image.random_flip_up_down, before=changes.RANDOM_FLIP_COND)(partial(_random_flip, 0))
swapping.replaces(v1.image.random_flip_left_right, before=changes.RANDOM_FLIP_COND)(partial(_random_flip, 1))


@adapts("image.resize_images", on_tf1=True)
def resize_to_height_and_width(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take the size as two arguments too, as it was until 0.10."""
    if "new_width" not in kwargs and not (len(args) > 2 and is_one_integer(args[1])):
        return original(*args, **kwargs)
    saw_0x("resize_images(images, new_height, new_width)")
    given = OldSignature("images new_height new_width method align_corners").keywords(args, kwargs)
    size = [given.pop("new_height"), given.pop("new_width")]
    return original(size=size, **given)


@computes_extra_ops(internals.image_ops_impl._resize_images_common)
def resize_images(*args: Any, preserve_aspect_ratio: bool, **kwargs: Any) -> int:
    """Count the two target sizes as constants when the aspect ratio is kept. Today each is a slice of four ops."""
    return -6 if preserve_aspect_ratio else 0


@swapping.replaces(internals.image_ops_impl._resize_image_with_pad_common)
def resize_with_pad(
    image: TensorLike, target_height: TensorLike, target_width: TensorLike, resize_fn: Function
) -> Tensor:
    """Work out the new size in float64. Today's float32 can round it down by one pixel."""
    with v1.name_scope(None, "resize_image_with_pad", [image]):
        images, single = _as_batch(image)
        checks = internals.image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
        for target in (target_width, target_height):
            checks += _check(target > 0, "The target sizes must be positive.")
        images = internals.control_flow_ops.with_dependencies(checks, images)
        sizes = [v1.cast(size, tf.float64) for size in internals.image_ops_impl._ImageDimensions(images, 4)[1:3]]
        targets = [v1.cast(size, tf.float64) for size in (target_height, target_width)]
        shrinkage = v1.maximum(sizes[1] / targets[1], sizes[0] / targets[0])
        exact = [size / shrinkage for size in sizes]
        rounded = [v1.cast(v1.floor(size), tf.int32) for size in exact]
        margins = [v1.floor((target - size) / 2) for target, size in zip(targets, exact)]
        top, left = (v1.maximum(0, v1.cast(margin, tf.int32)) for margin in margins)
        padded = v1.image.pad_to_bounding_box(resize_fn(images, rounded), top, left, target_height, target_width)
        # The sizes of the result were read, and not used.
        internals.image_ops_impl._ImageDimensions(padded, 4)
        return v1.squeeze(padded, [0]) if single else padded


@swapping.replaces(v1.image.non_max_suppression_padded)
def non_max_suppression_padded(*args: Any, **kwargs: Any) -> Tuple[Tensor, Tensor]:
    """Build one NonMaxSuppressionV4 op, with code that TensorFlow still has. Today this is a loop over batches."""
    if kwargs.keys() & {"sorted_input", "canonicalized_coordinates", "tile_size"}:
        return NotImplemented
    return internals.image_ops_impl.non_max_suppression_padded_v1(*args, **kwargs)


unknown_op_count("image.crop_to_bounding_box", "image.pad_to_bounding_box", before=changes.OP_COUNTS_1_1)
unknown_op_count("image.flip_left_right", "image.flip_up_down", "image.transpose_image", before=changes.OP_COUNTS_1_2)
unknown_op_count("image.rot90", before=changes.OP_COUNTS_1_5)
unknown_op_count("image.non_max_suppression", before=changes.OP_COUNTS_1_12)


swapping.replaces(internals.gen_image_ops.extract_glimpse_v2, why="Build the op that misplaces an uncentred glimpse.")(
    internals.gen_image_ops.extract_glimpse
)
