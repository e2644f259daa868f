"""Reading images between their pixels: by a flow field, by control points, or at given coordinates."""

from typing import Optional, Tuple

import numpy as np

from tf1compat.aliases import Tensor, TensorLike
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count
from tf1compat.legacy.shapes import depth, size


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
