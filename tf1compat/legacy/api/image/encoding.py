"""Decoding and encoding images."""

from typing import Any, Callable, Optional

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces
from tf1compat.aliases import DType, Name, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import unknown_op_count


@replaces(v1.image.decode_image)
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


unknown_op_count("image.decode_image", before=changes.OP_COUNTS_1_3)


@replaces(v1.image.encode_png)
def encode_png(image: TensorLike, compression: int = -1, name: Name = None) -> Tensor:
    """Build the op alone. Today the shape of the image is checked first."""
    return tf.raw_ops.EncodePng(image=image, compression=compression, name=name)


@replaces(v1.image.adjust_jpeg_quality)
def adjust_jpeg_quality(image: TensorLike, jpeg_quality: TensorLike, *args: Any, name: Name = None, **_: Any) -> Tensor:
    """Let values outside 0 to 1 wrap around. Today they are clipped."""
    with v1.name_scope(name, "adjust_jpeg_quality", [image]):
        image = v1.convert_to_tensor(image, name="image")
        pixels = v1.image.convert_image_dtype(image, tf.uint8)
        encoded = tf.raw_ops.EncodeJpegVariableQuality(images=pixels, quality=v1.convert_to_tensor(jpeg_quality))
        return v1.image.convert_image_dtype(v1.image.decode_jpeg(encoded), image.dtype)
