"""Checking, cropping, padding and flipping images."""

import numbers
from typing import Any, Callable, List, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt


@replaces(internals.check_images)
def check_images(image: tf.Tensor, require_static: bool = True) -> List[tf.Operation]:
    """Return assertions on the sizes that are not known yet. Today the batch size is not among them."""
    if require_static or image.shape.is_fully_defined() or image.shape.ndims in (0, 1, 2):
        return NotImplemented
    checks = [v1.assert_positive(v1.shape(image), ["Each size of an image must be positive."])]
    if changes.IMAGE_RANK_CHECKED.happened:
        checks.append(v1.assert_greater_equal(v1.rank(image), 3, message="An image needs three axes."))
    return checks


@replaces(internals.checked_images)
def checked_image(image: tf.Tensor) -> tf.Tensor:
    """Take a tensor of unknown rank for one image. Today flips and rotations branch on the rank."""
    checked = checked_images(image)
    if checked.shape.ndims is None:
        checked.set_shape([None] * 3)
    return checked


def checked_images(images: tf.Tensor) -> tf.Tensor:
    checks = internals.check_images(images, require_static=False)
    return internals.with_dependencies(checks, images) if changes.IMAGE_CHECKS_RUN.happened else images


def _as_batch(image: Any) -> Tuple[tf.Tensor, bool]:
    """Return `image` with a batch axis, and whether that had to be added."""
    image = v1.convert_to_tensor(image, name="image")
    if image.shape.ndims == 4:
        return image, False
    batch = v1.expand_dims(image, 0)
    batch.set_shape([None] * 4)
    return batch, True


def _require(condition: Any, message: str) -> List[tf.Operation]:
    """Raise ValueError if `condition` is false, or return the assertion of a condition that is a tensor."""
    return internals.image_assertion(condition, ValueError, message)


@replaces(v1.image.crop_to_bounding_box)
def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> tf.Tensor:
    with v1.name_scope(None, "crop_to_bounding_box", [image]):
        images, single = _as_batch(image)
        checks = internals.check_images(images, require_static=False)
        count, height, width, depth = internals.image_sizes(images, 4)
        for offset in (offset_width, offset_height):
            checks += _require(offset >= 0, "The offsets of a crop must not be negative.")
        for target in (target_width, target_height):
            checks += _require(target > 0, "The sizes of a crop must be positive.")
        for size, target, offset in ((width, target_width, offset_width), (height, target_height, offset_height)):
            checks += _require(size >= target + offset, "The crop must lie inside the image.")
        images = internals.with_dependencies(checks, images)
        corner = v1.stack([0, offset_height, offset_width, 0])
        cropped = v1.slice(images, corner, v1.stack([-1, target_height, target_width, -1]))
        cropped.set_shape(
            [None if tf.is_tensor(size) else size for size in (count, target_height, target_width, depth)]
        )
        return v1.squeeze(cropped, [0]) if single else cropped


@replaces(internals.resize_with_pad)
def resize_with_pad(image: Any, target_height: Any, target_width: Any, resize_fn: Callable) -> tf.Tensor:
    """Work out the new size in float64. Today's float32 can round it down by one pixel."""
    with v1.name_scope(None, "resize_image_with_pad", [image]):
        images, single = _as_batch(image)
        checks = internals.check_images(images, require_static=False)
        for target in (target_width, target_height):
            checks += _require(target > 0, "The target sizes must be positive.")
        images = internals.with_dependencies(checks, images)
        sizes = [v1.cast(size, tf.float64) for size in internals.image_sizes(images, 4)[1:3]]
        targets = [v1.cast(size, tf.float64) for size in (target_height, target_width)]
        shrinkage = v1.maximum(sizes[1] / targets[1], sizes[0] / targets[0])
        exact = [size / shrinkage for size in sizes]
        rounded = [v1.cast(v1.floor(size), tf.int32) for size in exact]
        margins = [v1.floor((target - size) / 2) for target, size in zip(targets, exact)]
        top, left = (v1.maximum(0, v1.cast(margin, tf.int32)) for margin in margins)
        padded = v1.image.pad_to_bounding_box(resize_fn(images, rounded), top, left, target_height, target_width)
        # The sizes of the result were read, and not used.
        internals.image_sizes(padded, 4)
        return v1.squeeze(padded, [0]) if single else padded


@wraps_calls(internals.resize_images)
def resize_images(original: Callable, *args: Any, preserve_aspect_ratio: bool, **kwargs: Any) -> tf.Tensor:
    if preserve_aspect_ratio:
        # The two target sizes were constants. Today each is a slice, which takes three ops more.
        count_unbuilt(-6)
    return original(*args, preserve_aspect_ratio=preserve_aspect_ratio, **kwargs)


@wraps_calls(v1.image.central_crop)
def central_crop(original: Callable, image: Any, central_fraction: Any) -> tf.Tensor:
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


def _margin(size: tf.Tensor, central_fraction: float) -> tf.Tensor:
    if not changes.CENTRAL_CROP_EXACT.happened:
        return v1.div(size, int(1 / ((1 - central_fraction) / 2)))
    size = v1.to_double(size)
    return v1.to_int32((size - size * central_fraction) / 2)


def _random_flip(axis: int) -> Callable:
    def flip(image: Any, seed: Optional[int] = None) -> tf.Tensor:
        """Choose the direction of the axis without a `cond`."""
        image = checked_images(v1.convert_to_tensor(image, name="image"))
        draw = v1.random_uniform([], 0, 1.0, seed=seed)
        if changes.REVERSE_TAKES_AXES.happened:
            return image[(slice(None),) * axis + (slice(None, None, v1.where(draw < 0.5, -1, 1)),)]
        per_axis = [draw if index == axis else 1.0 for index in range(3)]
        return tf.raw_ops.Reverse(tensor=image, dims=v1.less(v1.stack(per_axis), 0.5))

    return flip


replaces(v1.image.random_flip_up_down, before=changes.RANDOM_FLIP_COND)(_random_flip(0))
replaces(v1.image.random_flip_left_right, before=changes.RANDOM_FLIP_COND)(_random_flip(1))


@replaces(v1.image.non_max_suppression_padded)
def non_max_suppression_padded(
    boxes: Any,
    scores: Any,
    max_output_size: Any,
    iou_threshold: Any = 0.5,
    score_threshold: Any = float("-inf"),
    pad_to_max_output_size: bool = False,
    name: Optional[str] = None,
    **later_options: Any,
) -> Tuple[tf.Tensor, tf.Tensor]:
    if later_options:
        return NotImplemented
    with v1.name_scope(name, "non_max_suppression_padded"):
        return tf.raw_ops.NonMaxSuppressionV4(
            boxes=boxes,
            scores=scores,
            max_output_size=max_output_size,
            iou_threshold=v1.convert_to_tensor(iou_threshold, name="iou_threshold"),
            score_threshold=v1.convert_to_tensor(score_threshold, name="score_threshold"),
            pad_to_max_output_size=pad_to_max_output_size,
        )
