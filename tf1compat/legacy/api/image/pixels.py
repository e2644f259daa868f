"""Decoding and encoding images, and changing the values of their pixels."""

from typing import Any, Callable, Optional

from tf1compat import changes
from tf1compat._tf import swapping, tf, v1
from tf1compat.aliases import DType, Name, Tensor, TensorLike
from tf1compat.legacy.api.image.geometry import checked_images
from tf1compat.legacy.seeds.op_counts import count_unbuilt, unknown_op_count

_LUMA_WEIGHTS = [0.2989, 0.587, 0.114]


@swapping.replaces(v1.image.decode_image)
def decode_image(
    contents: TensorLike,
    channels: Optional[int] = None,
    dtype: DType = tf.uint8,
    name: Name = None,
    expand_animations: bool = True,
) -> Tensor:
    """Try the formats in turn, each in a branch of a `cond`. Today one op decodes them all."""
    if channels not in (None, 0, 1, 3, 4):
        raise ValueError(f"channels must be None, 0, 1, 3 or 4, but it is {channels}")

    def decoded(decode: Callable[[], Tensor], *conditions: Tensor) -> Tensor:
        message = f"The data is not a JPEG, PNG, GIF or BMP image that can be read with channels={channels}."
        with v1.control_dependencies([v1.Assert(condition, [message]) for condition in conditions]):
            image = decode()
            return v1.image.convert_image_dtype(image, dtype) if changes.DECODE_IMAGE_CONVERTS.happened else image

    def channels_are_not(count: int) -> Tensor:
        return v1.not_equal(channels or 0, count)

    def starts_with(signature: bytes, head: Optional[Tensor] = None) -> Tensor:
        return v1.equal(v1.substr(contents, 0, len(signature)) if head is None else head, signature)

    def jpeg() -> Tensor:
        return decoded(lambda: v1.image.decode_jpeg(contents, channels), channels_are_not(4))

    def png() -> Tensor:
        return decoded(lambda: v1.image.decode_png(contents, channels, tf.uint8 if dtype == tf.uint8 else tf.uint16))

    def gif() -> Tensor:
        frames = decoded(lambda: v1.image.decode_gif(contents), channels_are_not(1) & channels_are_not(4))
        return frames if expand_animations else v1.gather(frames, 0)

    def bmp() -> Tensor:
        return decoded(lambda: v1.image.decode_bmp(contents), starts_with(b"BM"), channels_are_not(1))

    with v1.name_scope(name, "decode_image"):
        head = v1.substr(contents, 0, 3)

        def gif_or_bmp() -> Tensor:
            return v1.cond(starts_with(b"GIF", head), gif, bmp, name="cond_gif")

        def not_jpeg() -> Tensor:
            is_png = starts_with(b"\x89PN", None if changes.DECODE_IMAGE_CONVERTS.happened else head)
            return v1.cond(is_png, png, gif_or_bmp, name="cond_png")

        is_jpeg = starts_with(b"\xff\xd8\xff", None if changes.DECODE_IMAGE_ASKS_JPEG.happened else head)
        return v1.cond(is_jpeg, jpeg, not_jpeg, name="cond_jpeg")


@swapping.replaces(v1.image.encode_png)
def encode_png(image: TensorLike, compression: int = -1, name: Name = None) -> Tensor:
    """Build the op alone. Today the shape of the image is checked first."""
    return tf.raw_ops.EncodePng(image=image, compression=compression, name=name)


@swapping.replaces(v1.image.adjust_jpeg_quality)
def adjust_jpeg_quality(image: TensorLike, jpeg_quality: TensorLike, *args: Any, name: Name = None, **_: Any) -> Tensor:
    """Let values outside 0 to 1 wrap around. Today they are clipped."""
    with v1.name_scope(name, "adjust_jpeg_quality", [image]):
        image = v1.convert_to_tensor(image, name="image")
        pixels = v1.image.convert_image_dtype(image, tf.uint8)
        encoded = tf.raw_ops.EncodeJpegVariableQuality(images=pixels, quality=v1.convert_to_tensor(jpeg_quality))
        return v1.image.convert_image_dtype(v1.image.decode_jpeg(encoded), image.dtype)


@swapping.replaces(v1.image.per_image_standardization)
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


@swapping.replaces(v1.image.rgb_to_grayscale, before=changes.GRAYSCALE_TENSORDOT)
def rgb_to_grayscale(images: TensorLike, name: Name = None) -> Tensor:
    """Multiply by the weights and sum. Today this is a tensordot."""
    with v1.name_scope(name, "rgb_to_grayscale", [images]) as scope:
        images = v1.convert_to_tensor(images, name="images")
        floats = v1.image.convert_image_dtype(images, tf.float32)
        last_axis = v1.expand_dims(v1.rank(images) - 1, 0)
        gray = v1.reduce_sum(floats * _LUMA_WEIGHTS, last_axis, keepdims=True)
        gray.set_shape(images.shape[:-1].concatenate([1]))
        return v1.image.convert_image_dtype(gray, images.dtype, name=scope)


@swapping.after_call(v1.image.adjust_brightness, before=changes.FLOAT_IMAGES_UNCONVERTED)
@swapping.after_call(v1.image.adjust_contrast, before=changes.FLOAT_IMAGES_UNCONVERTED)
@swapping.after_call(v1.image.adjust_hue, before=changes.FLOAT_IMAGES_UNCONVERTED)
@swapping.after_call(v1.image.adjust_saturation, before=changes.FLOAT_IMAGES_UNCONVERTED)
def adjust(adjusted: Tensor) -> None:
    """Count the Identity with which a float32 image was converted to float32."""
    count_unbuilt(1 if adjusted.dtype == tf.float32 else 0)


unknown_op_count("image.decode_image", before=changes.OP_COUNTS_1_3)
unknown_op_count("image.adjust_gamma", before=changes.OP_COUNTS_1_15)
unknown_op_count("image.adjust_hue", "image.adjust_saturation", before=changes.OP_COUNTS_1_5)
