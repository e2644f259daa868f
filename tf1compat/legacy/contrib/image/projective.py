"""Projective transforms. One is the first eight entries of a 3x3 matrix that maps output points to input points."""

import functools
from typing import Any, Optional

from tf1compat.legacy.contrib.shapes import of_rank, size
from tf1compat.legacy.namespace import tf1

__all__ = [
    "angles_to_projective_transforms",
    "compose_transforms",
    "flat_transforms_to_matrices",
    "matrices_to_flat_transforms",
    "rotate",
    "transform",
    "translate",
    "translations_to_projective_transforms",
]

# For images of each rank: the index that makes them a batch with channels, and the one that undoes it.
_ALL = slice(None)
_AS_BATCH = {2: ((None, _ALL, _ALL, None), (0, _ALL, _ALL, 0)), 3: (None, 0), 4: (_ALL, _ALL)}


def transform(
    images: Any, transforms: Any, interpolation: str = "NEAREST", output_shape: Any = None, name: Optional[str] = None
) -> Any:
    with tf1.name_scope(name, "transform"):
        images = of_rank(images, "images", *_AS_BATCH)
        there, back = _AS_BATCH[images.shape.ndims]
        batch = images[there]
        return tf1.raw_ops.ImageProjectiveTransformV2(
            images=batch,
            transforms=tf1.reshape(of_rank(transforms, "transforms", 1, 2, dtype=tf1.float32), [-1, 8]),
            output_shape=[size(batch, 1), size(batch, 2)] if output_shape is None else output_shape,
            interpolation=interpolation.upper(),
        )[back]


def rotate(images: Any, angles: Any, interpolation: str = "NEAREST", name: Optional[str] = None) -> Any:
    """Counterclockwise about the centre, by radians."""
    with tf1.name_scope(name, "rotate"):
        images = of_rank(images, "images", *_AS_BATCH)
        top = 1 if images.shape.ndims == 4 else 0
        height, width = (tf1.to_float(size(images, axis)) for axis in (top, top + 1))
        return transform(images, angles_to_projective_transforms(angles, height, width), interpolation)


def translate(images: Any, translations: Any, interpolation: str = "NEAREST", name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "translate"):
        return transform(images, translations_to_projective_transforms(translations), interpolation)


def angles_to_projective_transforms(
    angles: Any, image_height: Any, image_width: Any, name: Optional[str] = None
) -> Any:
    with tf1.name_scope(name, "angles_to_projective_transforms"):
        angles = tf1.reshape(of_rank(angles, "angles", 0, 1, dtype=tf1.float32), [-1])
        cos, sin, zero = tf1.cos(angles), tf1.sin(angles), tf1.zeros_like(angles)
        x, y = (image_width - 1) / 2, (image_height - 1) / 2
        return tf1.stack([cos, -sin, x - (cos * x - sin * y), sin, cos, y - (sin * x + cos * y), zero, zero], 1)


def translations_to_projective_transforms(translations: Any, name: Optional[str] = None) -> Any:
    with tf1.name_scope(name, "translations_to_projective_transforms"):
        x, y = tf1.unstack(tf1.reshape(of_rank(translations, "translations", 1, 2, dtype=tf1.float32), [-1, 2]), axis=1)
        one, zero = tf1.ones_like(x), tf1.zeros_like(x)
        return tf1.stack([one, zero, -x, zero, one, -y, zero, zero], 1)


def flat_transforms_to_matrices(transforms: Any) -> Any:
    return tf1.reshape(tf1.pad(tf1.reshape(transforms, [-1, 8]), [[0, 0], [0, 1]], constant_values=1), [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: Any) -> Any:
    entries = tf1.reshape(transform_matrices, [-1, 9])
    return entries[:, :8] / entries[:, 8:]


def compose_transforms(*transforms: Any) -> Any:
    return matrices_to_flat_transforms(functools.reduce(tf1.matmul, map(flat_transforms_to_matrices, transforms)))
