"""Decoding images and changing the values of their pixels."""

from typing import Any, Callable, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat.legacy.compositions.images import checked_images
from tf1compat.legacy.seeds.op_counts import count_unbuilt

_LUMA_WEIGHTS = [0.2989, 0.587, 0.114]


@replaces(v1.image.per_image_standardization)
def per_image_standardization(image: Any) -> tf.Tensor:
    """1.15 alone returns the dtype that it was given, so it clips an integer image to that dtype's range."""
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
def rgb_to_grayscale(images: Any, name: Optional[str] = None) -> tf.Tensor:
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
def adjust(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    """A float32 image was converted to float32 too, which took an Identity."""
    adjusted = original(*args, **kwargs)
    if adjusted.dtype == tf.float32:
        count_unbuilt(1)
    return adjusted


@replaces(v1.image.adjust_jpeg_quality)
def adjust_jpeg_quality(image: Any, jpeg_quality: Any, *args: Any, name: Optional[str] = None, **_: Any) -> tf.Tensor:
    """Values outside 0 to 1 wrap around. Today they are clipped."""
    with v1.name_scope(name, "adjust_jpeg_quality", [image]):
        image = v1.convert_to_tensor(image, name="image")
        pixels = v1.image.convert_image_dtype(image, tf.uint8)
        encoded = tf.raw_ops.EncodeJpegVariableQuality(images=pixels, quality=v1.convert_to_tensor(jpeg_quality))
        return v1.image.convert_image_dtype(v1.image.decode_jpeg(encoded), image.dtype)


@replaces(v1.image.encode_png)
def encode_png(image: Any, compression: int = -1, name: Optional[str] = None) -> tf.Tensor:
    return tf.raw_ops.EncodePng(image=image, compression=compression, name=name)


@replaces(v1.image.decode_image)
def decode_image(
    contents: Any,
    channels: Optional[int] = None,
    dtype: tf.DType = tf.uint8,
    name: Optional[str] = None,
    expand_animations: bool = True,
) -> tf.Tensor:
    """Try the formats in turn, each in a branch of a `cond`. Today one op decodes them all."""
    if channels not in (None, 0, 1, 3, 4):
        raise ValueError(f"channels must be None, 0, 1, 3 or 4, but it is {channels}")

    def decoded(decode: Callable[[], tf.Tensor], *conditions: tf.Tensor) -> tf.Tensor:
        message = f"The data is not a JPEG, PNG, GIF or BMP image that can be read with channels={channels}."
        with v1.control_dependencies([v1.Assert(condition, [message]) for condition in conditions]):
            image = decode()
            return v1.image.convert_image_dtype(image, dtype) if changes.DECODE_IMAGE_CONVERTS.happened else image

    def channels_are_not(count: int) -> tf.Tensor:
        return v1.not_equal(channels or 0, count)

    def starts_with(signature: bytes, head: Optional[tf.Tensor] = None) -> tf.Tensor:
        return v1.equal(v1.substr(contents, 0, len(signature)) if head is None else head, signature)

    def jpeg() -> tf.Tensor:
        return decoded(lambda: v1.image.decode_jpeg(contents, channels), channels_are_not(4))

    def png() -> tf.Tensor:
        return decoded(lambda: v1.image.decode_png(contents, channels, tf.uint8 if dtype == tf.uint8 else tf.uint16))

    def gif() -> tf.Tensor:
        frames = decoded(lambda: v1.image.decode_gif(contents), channels_are_not(1) & channels_are_not(4))
        return frames if expand_animations else v1.gather(frames, 0)

    def bmp() -> tf.Tensor:
        return decoded(lambda: v1.image.decode_bmp(contents), starts_with(b"BM"), channels_are_not(1))

    with v1.name_scope(name, "decode_image"):
        head = v1.substr(contents, 0, 3)

        def gif_or_bmp() -> tf.Tensor:
            return v1.cond(starts_with(b"GIF", head), gif, bmp, name="cond_gif")

        def not_jpeg() -> tf.Tensor:
            is_png = starts_with(b"\x89PN", None if changes.DECODE_IMAGE_CONVERTS.happened else head)
            return v1.cond(is_png, png, gif_or_bmp, name="cond_png")

        is_jpeg = starts_with(b"\xff\xd8\xff", None if changes.DECODE_IMAGE_ASKS_JPEG.happened else head)
        return v1.cond(is_jpeg, jpeg, not_jpeg, name="cond_jpeg")
