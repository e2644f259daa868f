"""Resizing that counts from the corners of pixels, as TensorFlow 1's did."""

import tensorflow as tf


class ResizeMethod:
    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = range(4)


def _source_positions(images, size, axis, align_corners):
    """Return where each new row or column lies in the old image. `tf.image.resize` would count from pixel centres."""
    old, new = tf.cast(tf.shape(images)[axis], tf.float32), tf.cast(size[axis + 3], tf.float32)
    scale = (old - 1) / tf.maximum(new - 1, 1) if align_corners else old / new
    return tf.range(size[axis + 3], dtype=tf.float32) * scale


def _with_size(images, size):
    known = [tf.get_static_value(size[axis]) for axis in (0, 1)]
    return tf.ensure_shape(images, [*images.shape[:-3], *known, images.shape[-1]])


def resize_nearest_neighbor(images, size, align_corners=False, name=None):
    for axis in (-3, -2):
        positions = _source_positions(images, size, axis, align_corners) + (0.5 if align_corners else 0)
        images = tf.gather(images, tf.minimum(tf.cast(positions, tf.int32), tf.shape(images)[axis] - 1), axis=axis)
    return _with_size(images, size)


def resize_bilinear(images, size, align_corners=False, name=None):
    images = tf.cast(images, tf.float32)
    for axis, shape in ((-2, [-1, 1]), (-3, [-1, 1, 1])):
        positions = _source_positions(images, size, axis, align_corners)
        below = tf.cast(positions, tf.int32)
        first = tf.gather(images, below, axis=axis)
        second = tf.gather(images, tf.minimum(below + 1, tf.shape(images)[axis] - 1), axis=axis)
        images = first + (second - first) * tf.reshape(positions - tf.floor(positions), shape)
    return _with_size(images, size)


def resize_bicubic(images, size, align_corners=False, name=None):
    images = tf.cast(images, tf.float32)
    for axis, shape in ((-2, [-1, 1]), (-3, [-1, 1, 1])):
        positions = _source_positions(images, size, axis, align_corners)
        offsets = tf.round((positions - tf.floor(positions)) * 1024) / 1024  # The old kernel had a table of weights.
        parts = []
        for shift in range(-1, 3):
            x = tf.abs(offsets - shift)
            weights = (1.25 * x - 2.25) * x * x + 1 if shift in (0, 1) else ((3.75 - 0.75 * x) * x - 6) * x + 3
            sources = tf.clip_by_value(tf.cast(positions, tf.int32) + shift, 0, tf.shape(images)[axis] - 1)
            parts.append(tf.gather(images, sources, axis=axis) * tf.reshape(weights, shape))
        images = tf.add_n(parts)
    return _with_size(images, size)


def resize_area(images, size, align_corners=False, name=None):
    if align_corners:
        raise NotImplementedError("resize_area has no align_corners in this port")
    return tf.image.resize(images, size, "area")


def resize_images(images, size, method=ResizeMethod.BILINEAR, align_corners=False, name=None):
    return (resize_bilinear, resize_nearest_neighbor, resize_bicubic, resize_area)[method](images, size, align_corners)
