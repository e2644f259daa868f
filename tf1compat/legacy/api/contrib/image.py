"""`tf.contrib.image` and `tf.contrib.resampler`: projective transforms, and warps that read between pixels.

A transform is the first eight entries of a 3x3 matrix that maps output points to input points.
"""

import functools
from typing import Callable, Optional, Tuple

import numpy as np

from tf1compat.aliases import Name, Shape, Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, op_count_of_1_15, other_op_count
from tf1compat.legacy.shapes import depth, of_rank, size

# For images that are no batch with channels: the index that makes them one, and the one that undoes it.
_ALL = slice(None)
_AS_BATCH = {2: ((None, _ALL, _ALL, None), (0, _ALL, _ALL, 0)), 3: (None, 0)}

_TO_YIQ = [[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]]
_FROM_YIQ = [[1.0, 0.95617069, 0.62143257], [1.0, -0.2726886, -0.64681324], [1.0, -1.103744, 1.70062309]]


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


def _bilinear(images: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Interpolate `images` [batch, height, width, channels] at points [batch, ...], repeating the edges."""

    def cell(points: Tensor, axis: int) -> Tuple[Tensor, Tensor]:
        start = tf1.clip_by_value(tf1.floor(points), 0, tf1.cast(size(images, axis) - 2, points.dtype))
        return tf1.to_int32(start), tf1.cast(_unit_clip(points - start), images.dtype)[..., None]

    (top, down), (left, across) = cell(rows, 1), cell(columns, 2)

    def along_row(row: Tensor) -> Tensor:
        first, second = _pixels_at(images, row, left), _pixels_at(images, row, left + 1)
        return first + across * (second - first)

    upper = along_row(top)
    result = upper + down * (along_row(top + 1) - upper)
    result.set_shape(rows.shape.concatenate(images.shape[3:]))
    return result


def _pixels_at(images: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    pixels = tf1.reshape(images, [size(images, 0), -1, size(images, 3)])
    return tf1.gather(pixels, rows * size(images, 2) + columns, axis=1, batch_dims=1)


def _unit_clip(x: Tensor) -> Tensor:
    return tf1.minimum(tf1.maximum(tf1.zeros_like(x), x), 1)  # In this order, a whole pixel has no gradient.


@other_op_count
def dense_image_warp(image: TensorLike, flow: TensorLike, name: str = "dense_image_warp") -> Tensor:
    """Take each pixel (row, column) from (row, column) - flow."""
    with tf1.name_scope(name):
        image, flow = tf1.convert_to_tensor(image), tf1.convert_to_tensor(flow)
        rows, columns = (tf1.cast(tf1.range(size(image, axis)), flow.dtype) for axis in (1, 2))
        return _bilinear(image, rows[:, None] - flow[..., 0], columns - flow[..., 1])


@other_op_count
def resampler(data: TensorLike, warp: TensorLike, name: str = "resampler") -> Tensor:
    """Interpolate `data` at the (x, y) points in `warp`, as if it had zeros around it."""
    with tf1.name_scope(name):
        data, warp = tf1.convert_to_tensor(data), tf1.convert_to_tensor(warp)
        x, y = warp[..., 0], warp[..., 1]
        values = 0
        for column in (tf1.floor(x), tf1.floor(x) + 1):
            for row in (tf1.floor(y), tf1.floor(y) + 1):
                weight = _nearness(x, column)[..., None] * _nearness(y, row)[..., None]
                values += weight * _pixel_or_zero(data, row, column)
        return values * tf1.cast((x > -1) & (y > -1), data.dtype)[..., None]


def _nearness(points: Tensor, pixels: Tensor) -> Tensor:
    return tf1.where(pixels > points, 1 - (pixels - points), 1 - (points - pixels))


def _pixel_or_zero(images: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    framed = tf1.pad(images, [[0, 0], [1, 1], [1, 1], [0, 0]])
    row = tf1.clip_by_value(tf1.to_int32(rows) + 1, 0, size(framed, 1) - 1)
    column = tf1.clip_by_value(tf1.to_int32(columns) + 1, 0, size(framed, 2) - 1)
    return _pixels_at(framed, row, column)


@other_op_count
def interpolate_spline(
    train_points: TensorLike,
    train_values: TensorLike,
    query_points: TensorLike,
    order: int,
    regularization_weight: float = 0.0,
    name: Optional[str] = "interpolate_spline",
) -> Tensor:
    """Fit a polyharmonic spline, and evaluate it at `query_points`. All tensors are [batch, points, size]."""
    with tf1.name_scope(name):
        centres, values, queries = map(tf1.convert_to_tensor, (train_points, train_values, query_points))

        def radial(points: Tensor) -> Tensor:
            squares = tf1.reduce_sum(tf1.squared_difference(points[:, :, None], centres[:, None]), -1)
            safe = tf1.maximum(squares, 1e-10)
            return safe ** (order / 2) * (1 if order % 2 else tf1.log(safe) / 2)

        def affine(points: Tensor) -> Tensor:
            return tf1.pad(points, [[0, 0], [0, 0], [0, 1]], constant_values=1)

        extra = [0, depth(centres) + 1]
        smoothed = radial(centres) + regularization_weight * tf1.eye(size(centres, 1), dtype=centres.dtype)
        fit = tf1.concat([smoothed, affine(centres)], axis=2)
        balance = tf1.pad(tf1.matrix_transpose(affine(centres)), [[0, 0], [0, 0], extra])
        weights = tf1.matrix_solve(tf1.concat([fit, balance], axis=1), tf1.pad(values, [[0, 0], extra, [0, 0]]))
        return tf1.matmul(tf1.concat([radial(queries), affine(queries)], axis=2), weights)


def sparse_image_warp(
    image: TensorLike,
    source_control_point_locations: TensorLike,
    dest_control_point_locations: TensorLike,
    interpolation_order: int = 2,
    regularization_weight: float = 0.0,
    num_boundary_points: int = 0,
    name: str = "sparse_image_warp",
) -> Tuple[Tensor, Tensor]:
    """Warp the image so that the source points reach the destinations. Return it with the flow that does so."""
    with tf1.name_scope(name):
        image, points = tf1.convert_to_tensor(image), tf1.convert_to_tensor(dest_control_point_locations)
        moves = points - source_control_point_locations
        batch, (height, width) = size(image, 0), image.shape.as_list()[1:3]

        def lattice(rows: int, columns: int) -> np.ndarray:
            axes = np.linspace(0, height - 1, rows), np.linspace(0, width - 1, columns)
            return np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, 2)

        def for_each_image(constant: np.ndarray) -> Tensor:
            return tf1.tile(tf1.constant(constant[None], points.dtype), [batch, 1, 1])

        if num_boundary_points > 0:
            coarse = lattice(num_boundary_points + 1, num_boundary_points + 1)
            pins = for_each_image(coarse[((coarse == 0) | (coarse == [height - 1, width - 1])).any(1)])
            points, moves = tf1.concat([points, pins], axis=1), tf1.concat([moves, tf1.zeros_like(pins)], axis=1)
        pixels = for_each_image(lattice(height, width))
        flow = interpolate_spline(points, moves, pixels, interpolation_order, regularization_weight)
        flow = tf1.reshape(flow, [batch, height, width, 2])
        return dense_image_warp(image, flow), flow


@other_op_count
def adjust_hsv_in_yiq(
    image: TensorLike,
    delta_hue: TensorLike = 0,
    scale_saturation: TensorLike = 1,
    scale_value: TensorLike = 1,
    name: Name = None,
) -> Tensor:
    """Turn and scale the colours of an RGB image as a linear map in the YIQ space."""
    image = tf1.convert_to_tensor(image)
    if image.shape.ndims is not None and (image.shape.ndims < 3 or not image.shape[-1:].is_compatible_with([3])):
        raise ValueError(f"the image must have at least 3 axes and 3 channels, but has the shape {image.shape}")
    angle, saturation, value = (tf1.cast(number, tf1.float32) for number in (delta_hue, scale_saturation, scale_value))
    cosine, sine = value * saturation * tf1.cos(angle), value * saturation * tf1.sin(angle)
    in_yiq = tf1.convert_to_tensor([[value, 0, 0], [0, cosine, -sine], [0, sine, cosine]])
    mapping = tf1.constant(_FROM_YIQ) @ in_yiq @ tf1.constant(_TO_YIQ)
    changed = tf1.tensordot(tf1.image.convert_image_dtype(image, tf1.float32), mapping, [[-1], [1]])
    return tf1.image.convert_image_dtype(changed, image.dtype, name=name)


def random_hsv_in_yiq(
    image: TensorLike,
    max_delta_hue: float = 0,
    lower_saturation: float = 1,
    upper_saturation: float = 1,
    lower_value: float = 1,
    upper_value: float = 1,
    seed: Optional[int] = None,
) -> Tensor:
    ranges = (-max_delta_hue, max_delta_hue), (lower_saturation, upper_saturation), (lower_value, upper_value)
    if any(low > high for low, high in ranges) or min(lower_saturation, lower_value) < 0:
        raise ValueError("each lower bound must be non-negative, and at most its upper bound")
    hue, saturation, value = (
        low if low == high else tf1.random_uniform([], low, high, seed=seed) for low, high in ranges
    )
    return adjust_hsv_in_yiq(image, hue, saturation, value)


@other_op_count
def connected_components(images: TensorLike) -> Tensor:
    """Number the regions of equal, nonzero pixels from 1, in the order of their first pixels over the whole batch."""
    given = tf1.convert_to_tensor(images)
    batch = given[None] if given.shape.ndims == 2 else given
    is_set, size = tf1.not_equal(batch, tf1.zeros_like(batch)), tf1.size(batch, out_type=tf1.int64)
    places = tf1.reshape(tf1.range(size), tf1.shape(batch))

    def spread(labels: Tensor, _: Tensor) -> Tuple[Tensor, Tensor]:
        least = labels
        for axis, shift in (1, 1), (1, -1), (2, 1), (2, -1):
            is_beside = (places - tf1.roll(places, shift, axis)) * shift > 0  # The others have wrapped around.
            is_joined = is_beside & tf1.equal(tf1.roll(batch, shift, axis), batch)
            least = tf1.where(is_joined, tf1.minimum(least, tf1.roll(labels, shift, axis)), least)
        least = tf1.gather(tf1.reshape(least, [-1]), least)
        return tf1.reshape(least, tf1.shape(labels)), tf1.reduce_any(tf1.not_equal(least, labels))

    invariants = tf1.TensorShape([None] * 3), tf1.TensorShape([])
    labels, _ = tf1.while_loop(lambda _, has_changed: has_changed, spread, (places, True), invariants)
    numbers = tf1.cumsum(tf1.cast(tf1.reshape(is_set & tf1.equal(labels, places), [-1]), tf1.int32))
    return tf1.reshape(tf1.gather(numbers, labels) * tf1.cast(is_set, tf1.int32), tf1.shape(given))
