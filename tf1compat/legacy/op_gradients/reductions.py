"""Gradients of sums, means, products and extrema."""

from typing import Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, Operation, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import is_first_in_graph


@swapping.replaces(internals.math_ops.reduced_shape)
def kept_shape(shape: TensorLike, axes: Axes) -> Tensor:
    """Build `shape` with a 1 at each of `axes`. Today a known shape is worked out in Python."""
    shape, axes = v1.cast(shape, tf.int32), v1.cast(axes, tf.int32)
    rank = v1.size(shape)
    axes = (axes + rank) % rank
    ones = v1.fill(v1.shape(axes), 1)
    return v1.dynamic_stitch([v1.range(rank), axes], [shape, ones])


def _repeats(size: TensorLike, reduced_size: TensorLike) -> Tensor:
    return size // v1.maximum(reduced_size, 1)


def _known_tiling(shape: Tuple[int, ...], axes: Tuple[int, ...]) -> Tuple[np.ndarray, np.ndarray]:
    """Return the shape of a sum's gradient with its axes kept, and how often to repeat it along each."""
    kept = np.array(shape, np.int32)
    kept[list(axes)] = 1
    if is_first_in_graph(("reduction", shape, axes)):
        # 1.15 built these ops once for each shape and set of axes, only to evaluate them on the spot.
        kept_shape(shape, axes)
        _repeats(shape, tuple(kept))
    return kept, np.array(shape, np.int32) // np.maximum(kept, 1)


@swapping.replaces_gradient("Sum")
def reduce_sum(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Repeat the gradient with a Tile op, whose multiples are computed in the graph unless 1.15 knew them."""
    x, axes = op.inputs
    known_axes = None if x.shape.ndims is None else tf.get_static_value(axes)
    if known_axes is not None and np.array_equal(known_axes, np.arange(x.shape.ndims)):
        kept, repeats = np.ones(x.shape.ndims, np.int32), v1.shape(x)
    elif known_axes is not None and x.shape.is_fully_defined() and changes.STATIC_BROADCAST_GRADIENTS.happened:
        kept, repeats = _known_tiling(tuple(x.shape.as_list()), tuple(known_axes.ravel()))
    else:
        shape = v1.shape(x)
        kept = kept_shape(shape, axes)
        repeats = _repeats(shape, kept)
    return v1.tile(v1.reshape(upstream, kept), repeats), None


@swapping.replaces_gradient("Mean")
def reduce_mean(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Divide the gradient of the sum by a count that is a constant only from 1.5 on."""
    spread, _ = reduce_sum(op, upstream)
    ends = op.inputs[0], op.outputs[0]
    before, after = (tensor.shape.num_elements() for tensor in ends)
    if before is not None and after is not None and changes.STATIC_MEAN_GRADIENT.happened:
        count = v1.constant(before // max(after, 1), spread.dtype)
    else:
        count = _repeats(*(v1.reduce_prod(v1.shape(tensor)) for tensor in ends))
    return spread / v1.cast(count, spread.dtype), None


@swapping.replaces_gradient("Max")
@swapping.replaces_gradient("Min")
def extremum(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Share the gradient among ties, with reshapes that today are left out if the axes were kept."""
    x, axes = op.inputs
    kept = kept_shape(v1.shape(x), axes)
    winners = v1.cast(v1.equal(v1.reshape(op.outputs[0], kept), x), upstream.dtype)
    return winners / v1.reshape(v1.reduce_sum(winners, axes), kept) * v1.reshape(upstream, kept), None


@swapping.replaces_gradient("Prod")
def reduce_prod(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Repeat the gradient with a Tile op, and take negative axes only from 1.3 on.

    The product of the other factors is that of those before times that of those after, so zeros do no harm.
    """
    x, axes = op.inputs
    shape = v1.shape(x)
    kept = kept_shape(shape, axes)
    spread = v1.tile(v1.reshape(upstream, kept), _repeats(shape, kept))
    with v1.device("/cpu:0"):
        rank, reduced = v1.rank(x), v1.reshape(axes, [-1])
        if changes.PRODUCT_OVER_NEGATIVE_AXES.happened:
            reduced = (reduced + rank) % rank
        reduced = v1.cast(reduced, tf.int32)
        others, _ = v1.setdiff1d(v1.range(0, rank), reduced)
        order = v1.concat([reduced, others], 0)
        sizes = [v1.reduce_prod(v1.gather(shape, group)) for group in (reduced, others)]
    ordered = v1.transpose(x, order)
    factors = v1.reshape(ordered, sizes)
    before, after = (v1.conj(v1.cumprod(factors, 0, exclusive=True, reverse=reverse)) for reverse in (False, True))
    rest = v1.transpose(v1.reshape(before * after, v1.shape(ordered)), v1.invert_permutation(order))
    return v1.reshape(spread * rest, shape), None


@swapping.replaces_gradient("Cumprod")
def cumulative_product(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Divide by the input, which gives NaN where it is zero."""
    x, axis = op.inputs
    exclusive, reverse = op.get_attr("exclusive"), op.get_attr("reverse")
    weighted = v1.cumprod(x, axis, exclusive, reverse) * upstream
    return v1.cumsum(weighted, axis, exclusive, not reverse) / x, None
