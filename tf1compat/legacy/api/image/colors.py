"""Changing the values of pixels: `per_image_standardization`, `rgb_to_grayscale` and the `adjust_*` functions."""

from typing import Any

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.aliases import Function, Name, Tensor, TensorLike
from tf1compat.legacy.api.image.checks import checked_images
from tf1compat.legacy.registry import register
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count
from tf1compat.name_tables import NameTable

_LUMA_WEIGHTS = [0.2989, 0.587, 0.114]

register(NameTable(names={"image.per_image_whitening": "tf.image.per_image_standardization"}, on_tf1=True))


@replaces(v1.image.per_image_standardization)
def per_image_standardization(image: TensorLike) -> Tensor:
    """Use the formula of the emulated version. 1.15 alone keeps the dtype, and so clips an integer image."""
    with v1.name_scope(None, "per_image_standardization", [image]) as scope:
        image = checked_images(v1.convert_to_tensor(image, name="image"))
        keeps_dtype, dtype = changes.STANDARDIZATION_KEEPS_DTYPE.happened, image.dtype
        if not keeps_dtype:
            image = v1.cast(image, tf.float32)
        elif dtype not in (tf.float16, tf.float32):
            image = v1.image.convert_image_dtype(image, tf.float32)
        batches = changes.STANDARDIZATION_OF_BATCHES.happened
        count = v1.reduce_prod(v1.shape(image)[-3:] if batches else v1.shape(image))
        per_image = dict(axis=[-1, -2, -3], keepdims=True) if batches else {}
        mean = v1.reduce_mean(image, **per_image)
        if keeps_dtype:
            deviation = v1.math.reduce_std(image, **per_image)
        else:
            deviation = v1.sqrt(v1.nn.relu(v1.reduce_mean(v1.square(image), **per_image) - v1.square(mean)))
        deviation = v1.maximum(deviation, v1.rsqrt(v1.cast(count, image.dtype)))
        standard = v1.div(image - mean if keeps_dtype else v1.subtract(image, mean), deviation, name=scope)
        return v1.image.convert_image_dtype(standard, dtype, saturate=True) if keeps_dtype else standard


@replaces(v1.image.rgb_to_grayscale, before=changes.GRAYSCALE_TENSORDOT)
def rgb_to_grayscale(images: TensorLike, name: Name = None) -> Tensor:
    """Multiply by the weights and sum. Today this is a tensordot."""
    with v1.name_scope(name, "rgb_to_grayscale", [images]) as scope:
        images = v1.convert_to_tensor(images, name="images")
        floats = v1.image.convert_image_dtype(images, tf.float32)
        last_axis = v1.expand_dims(v1.rank(images) - 1, 0)
        gray = v1.reduce_sum(floats * _LUMA_WEIGHTS, last_axis, keepdims=True)
        gray.set_shape(images.shape[:-1].concatenate([1]))
        return v1.image.convert_image_dtype(gray, images.dtype, name=scope)


@wraps_calls(v1.image.adjust_brightness, before=changes.FLOAT_IMAGES_UNCONVERTED)
@wraps_calls(v1.image.adjust_contrast, before=changes.FLOAT_IMAGES_UNCONVERTED)
@wraps_calls(v1.image.adjust_hue, before=changes.FLOAT_IMAGES_UNCONVERTED)
@wraps_calls(v1.image.adjust_saturation, before=changes.FLOAT_IMAGES_UNCONVERTED)
def adjust(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Count the Identity with which a float32 image was converted to float32."""
    adjusted = original(*args, **kwargs)
    if adjusted.dtype == tf.float32:
        count_unbuilt(1)
    return adjusted


unknown_op_count("image.adjust_gamma", before=changes.OP_COUNTS_1_15)
unknown_op_count("image.adjust_hue", "image.adjust_saturation", before=changes.OP_COUNTS_1_5)
