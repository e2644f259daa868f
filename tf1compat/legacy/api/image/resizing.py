"""`tf.image.resize_images` and `tf.image.resize_image_with_pad`."""

from typing import Any

from tf1compat._tf import tf, v1
from tf1compat._tf.internals import control_flow_ops, image_ops_impl
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Tensor, TensorLike
from tf1compat.legacy.ambiguity import is_one_integer, saw_0x
from tf1compat.legacy.api.image.checks import as_batch, check
from tf1compat.legacy.registry import adapts
from tf1compat.legacy.seeds.op_counts import count_unbuilt
from tf1compat.signatures import OldSignature


@adapts("image.resize_images", on_tf1=True)
def resize_to_height_and_width(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Take the size as two arguments too, as it was until 0.10."""
    if "new_width" not in kwargs and not (len(args) > 2 and is_one_integer(args[1])):
        return original(*args, **kwargs)
    saw_0x("resize_images(images, new_height, new_width)")
    given = OldSignature("images new_height new_width method align_corners").keywords(args, kwargs)
    size = [given.pop("new_height"), given.pop("new_width")]
    return original(size=size, **given)


@wraps_calls(image_ops_impl._resize_images_common)
def resize_images(original: Function, *args: Any, preserve_aspect_ratio: bool, **kwargs: Any) -> Tensor:
    """Count the two target sizes as constants when the aspect ratio is kept. Today each is a slice of four ops."""
    if preserve_aspect_ratio:
        count_unbuilt(-6)
    return original(*args, preserve_aspect_ratio=preserve_aspect_ratio, **kwargs)


@replaces(image_ops_impl._resize_image_with_pad_common)
def resize_with_pad(
    image: TensorLike, target_height: TensorLike, target_width: TensorLike, resize_fn: Function
) -> Tensor:
    """Work out the new size in float64. Today's float32 can round it down by one pixel."""
    with v1.name_scope(None, "resize_image_with_pad", [image]):
        images, single = as_batch(image)
        checks = image_ops_impl._CheckAtLeast3DImage(images, require_static=False)
        for target in (target_width, target_height):
            checks += check(target > 0, "The target sizes must be positive.")
        images = control_flow_ops.with_dependencies(checks, images)
        sizes = [v1.cast(size, tf.float64) for size in image_ops_impl._ImageDimensions(images, 4)[1:3]]
        targets = [v1.cast(size, tf.float64) for size in (target_height, target_width)]
        shrinkage = v1.maximum(sizes[1] / targets[1], sizes[0] / targets[0])
        exact = [size / shrinkage for size in sizes]
        rounded = [v1.cast(v1.floor(size), tf.int32) for size in exact]
        margins = [v1.floor((target - size) / 2) for target, size in zip(targets, exact)]
        top, left = (v1.maximum(0, v1.cast(margin, tf.int32)) for margin in margins)
        padded = v1.image.pad_to_bounding_box(resize_fn(images, rounded), top, left, target_height, target_width)
        # The sizes of the result were read, and not used.
        image_ops_impl._ImageDimensions(padded, 4)
        return v1.squeeze(padded, [0]) if single else padded
