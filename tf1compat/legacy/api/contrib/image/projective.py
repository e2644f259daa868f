"""Projective transforms, each given as the first eight entries of a 3x3 matrix from output to input points."""

import functools
from typing import Callable, Optional

from tf1compat.aliases import Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15
from tf1compat.legacy.shapes import of_rank

# For images that are no batch with channels: the index that makes them one, and the one that undoes it.
_ALL = slice(None)
_AS_BATCH = {2: ((None, _ALL, _ALL, None), (0, _ALL, _ALL, 0)), 3: (None, 0)}


def _as_batch(images: TensorLike, change: Callable[[Tensor], Tensor]) -> Tensor:
    """Apply `change`, which takes [batch, height, width, channels], to images of rank 2, 3 or 4."""
    images = of_rank(images, "images", 2, 3, 4)
    if images.shape.ndims == 4:
        return change(images)
    there, back = _AS_BATCH[images.shape.ndims]
    return change(images[there])[back]


def _one_or_many(value: TensorLike, name: str, rank: int) -> Tensor:
    """Convert `value`, which has `rank` axes or a batch axis before those, to a tensor with a batch axis."""
    tensor = of_rank(value, name, rank, rank + 1, dtype=tf1.float32)
    return tensor[None] if tensor.shape.ndims == rank else tensor


@op_count_of_1_15
def transform(
    images: TensorLike,
    transforms: TensorLike,
    interpolation: str = "NEAREST",
    output_shape: Optional[Shape] = None,
    name: Optional[str] = None,
) -> Tensor:
    def project(batch: Tensor) -> Tensor:
        return tf1.raw_ops.ImageProjectiveTransformV2(
            images=batch,
            transforms=_one_or_many(transforms, "transforms", 1),
            output_shape=tf1.shape(batch)[1:3] if output_shape is None else output_shape,
            interpolation=interpolation.upper(),
        )

    with tf1.name_scope(name, "transform"):
        return _as_batch(images, project)


def rotate(
    images: TensorLike, angles: TensorLike, interpolation: str = "NEAREST", name: Optional[str] = None
) -> Tensor:
    """Rotate images counterclockwise about their centre, by radians."""

    def turn(batch: Tensor) -> Tensor:
        height, width = (tf1.to_float(tf1.shape(batch)[axis])[None] for axis in (1, 2))
        return transform(batch, angles_to_projective_transforms(angles, height, width), interpolation)

    with tf1.name_scope(name, "rotate"):
        return _as_batch(images, turn)


def translate(
    images: TensorLike, translations: TensorLike, interpolation: str = "NEAREST", name: Optional[str] = None
) -> Tensor:
    with tf1.name_scope(name, "translate"):
        return transform(images, translations_to_projective_transforms(translations), interpolation)


def angles_to_projective_transforms(
    angles: TensorLike, image_height: TensorLike, image_width: TensorLike, name: Optional[str] = None
) -> Tensor:
    with tf1.name_scope(name, "angles_to_projective_transforms"):
        angles = _one_or_many(angles, "angles", 0)
        cos, sin, zero = tf1.cos(angles), tf1.sin(angles), tf1.zeros_like(angles)
        x, y = (image_width - 1) / 2, (image_height - 1) / 2
        # TF1 repeated its terms, those in the sizes too, and sliced each column into shape.
        count_unbuilt(47 + 2 * sum(map(tf1.is_tensor, (image_width, image_height))))
        return tf1.stack([cos, -sin, x - (cos * x - sin * y), sin, cos, y - (sin * x + cos * y), zero, zero], 1)


def translations_to_projective_transforms(translations: TensorLike, name: Optional[str] = None) -> Tensor:
    with tf1.name_scope(name, "translations_to_projective_transforms"):
        x, y = tf1.unstack(_one_or_many(translations, "translations", 1), axis=1)
        one, zero = (tf1.fill(tf1.shape(x), value) for value in (1.0, 0.0))
        count_unbuilt(47)  # TF1 filled and sliced each column by itself.
        return tf1.stack([one, zero, -x, zero, one, -y, zero, zero], 1)


def flat_transforms_to_matrices(transforms: TensorLike) -> Tensor:
    rows = tf1.reshape(transforms, [-1, 8])
    return tf1.reshape(tf1.concat([rows, tf1.ones([tf1.shape(rows)[0], 1])], axis=1), [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: TensorLike) -> Tensor:
    entries = tf1.reshape(transform_matrices, [-1, 9])
    return (entries / entries[:, 8:])[:, :8]


def compose_transforms(*transforms: TensorLike) -> Tensor:
    return matrices_to_flat_transforms(functools.reduce(tf1.matmul, map(flat_transforms_to_matrices, transforms)))
