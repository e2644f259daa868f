"""Gradients of slicing, gathering and reshaping."""

from typing import Any, List, Tuple

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, replaces_gradient
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array
from tf1compat.legacy.compositions.gathering import flat_positions
from tf1compat.legacy.seeds.op_counts import lose_count

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


@replaces_gradient("StridedSlice")
def strided_slice(op: Any, upstream: Any) -> Tuple[Any, ...]:
    x, *bounds = op.inputs
    masks = {mask: op.get_attr(mask) for mask in _MASKS}
    return (
        gen_array.strided_slice_grad(v1.shape(x, out_type=bounds[0].dtype), *bounds, upstream, **masks),
        None,
        None,
        None,
    )


@replaces_gradient("Reshape")
def reshape(op: Any, upstream: Any) -> Tuple[Any, None]:
    return v1.reshape(internals.densify(upstream), v1.shape(op.inputs[0])), None


@replaces_gradient("Gather")
@replaces_gradient("GatherV2")
def gather(op: Any, upstream: Any) -> Any:
    table, indices, *axis = op.inputs
    with v1.colocate_with(table):
        shape = v1.cast(
            v1.shape(table, out_type=tf.int64 if changes.GATHER_GRADIENT_CASTS.happened else tf.int32), tf.int32
        )
    count = v1.expand_dims(v1.size(indices), 0)
    if axis and tf.get_static_value(axis[0]) != 0:
        return [_gather_along_axis(op, internals.densify(upstream), shape), None, None]
    rows = v1.reshape(internals.densify(upstream), v1.concat([count, shape[1:]], 0))
    return [tf.IndexedSlices(rows, v1.reshape(indices, count), shape)] + [None] * (len(op.inputs) - 1)


def _gather_along_axis(op: tf.Operation, upstream: tf.Tensor, table_shape: tf.Tensor) -> tf.Tensor:
    """Bring the gathered axis right behind the batch axes, sum by index, and put it back."""
    if not changes.GATHER_BATCH_DIMS.happened:
        lose_count("the gradient of gather along a later axis")
    _, indices, axis = op.inputs
    batch_dims = op.get_attr("batch_dims")
    batch_dims += indices.shape.ndims if batch_dims < 0 else 0
    leading = table_shape[:axis]
    flat_shape = v1.concat([leading, [-1], table_shape[axis:][1:]], 0)
    rank, position = v1.size(flat_shape), v1.size(leading)
    batches, before, after = v1.range(batch_dims), v1.range(batch_dims, position), v1.range(position + 1, rank)
    rows = v1.transpose(v1.reshape(upstream, flat_shape), v1.concat([batches, [position], before, after], 0))
    count, size = v1.expand_dims(v1.size(indices), 0), table_shape[axis]
    if batch_dims:
        shape = v1.shape(rows)
        batch_shape, merged_shape = shape[:batch_dims], v1.concat([[-1], shape[batch_dims:][1:]], 0)
        # Wrong if other axes lie between the batch axes and the gathered one: these are not the strides of `rows`.
        positions = v1.reshape(flat_positions(indices, table_shape, batch_dims), count)
        sums = v1.unsorted_segment_sum(
            v1.reshape(rows, merged_shape), positions, size * v1.reduce_prod(batch_shape, [0])
        )
        sums = v1.reshape(sums, v1.concat([batch_shape, merged_shape], 0))
    else:
        sums = v1.unsorted_segment_sum(rows, v1.reshape(indices, count), size)
    return v1.transpose(sums, v1.concat([batches, before + 1, [batch_dims], after], 0))


@replaces_gradient("ExtractImagePatches")
def image_patches(op: tf.Operation, upstream: tf.Tensor) -> tf.Tensor:
    """Multiply by a sparse matrix that says which pixel each entry of a patch came from."""
    if not changes.PATCHES_OF_UNKNOWN_SIZE.happened:
        lose_count("the gradient of extract_image_patches")
    window = {name: op.get_attr(name) for name in ("ksizes", "strides", "rates", "padding")}
    _, patch_height, patch_width, _ = window["ksizes"]
    image_shape, patches_shape = (v1.shape(tensor, out_type=tf.int64) for tensor in (op.inputs[0], op.outputs[0]))
    batch, height, width, channels = (image_shape[axis] for axis in range(4))
    rows, columns = patches_shape[1], patches_shape[2]
    # Pixels are numbered from 1, since 0 is what padding gives.
    pixels, entries = 1 + height * width, rows * columns * patch_height * patch_width
    numbered = v1.reshape(v1.range(1, pixels, dtype=tf.int64), (1, height, width, 1))
    sources = tf.raw_ops.ExtractImagePatches(images=numbered, **window)
    targets = v1.reshape(v1.range(entries, dtype=tf.int64), (1, rows, columns, patch_height * patch_width))
    pairs = v1.reshape(v1.concat([v1.expand_dims(numbers, -1) for numbers in (sources, targets)], -1), (-1, 2))
    origins = tf.SparseTensor(pairs, v1.ones([entries], upstream.dtype), (pixels, entries))
    origins = v1.sparse_slice(origins, (1, 0), (pixels - 1, entries))
    by_entry = v1.reshape(internals.densify(upstream), (batch, rows, columns, patch_height, patch_width, channels))
    by_entry = v1.reshape(v1.transpose(by_entry, (1, 2, 3, 4, 0, 5)), (-1, batch * channels))
    by_pixel = v1.reshape(v1.sparse_tensor_dense_matmul(origins, by_entry), (height, width, batch, channels))
    return v1.transpose(by_pixel, (2, 0, 1, 3))


@replaces_gradient("DynamicStitch")
def dynamic_stitch(op: Any, upstream: Any) -> List[Any]:
    """An entry that a later one overwrote gets the gradient too."""
    indices = op.inputs[: len(op.inputs) // 2]
    if isinstance(upstream, tf.IndexedSlices):
        upstream = v1.unsorted_segment_sum(upstream.values, upstream.indices, v1.shape(op.outputs[0])[0])
    return [None] * len(indices) + [v1.gather(upstream, it) for it in indices]


@replaces(internals.gather_non_negative)
def gather_non_negative(params: Any, ids: Any, zero_clipped_indices: Any = None, is_positive: Any = None) -> Any:
    """Rows of `params`, with zeros for negative ids; also the two tensors that a further call can reuse."""
    if is_positive is not None or params.shape.ndims is None or ids.shape.ndims is None:
        return NotImplemented
    clipped = v1.maximum(ids, v1.zeros_like(ids)) if zero_clipped_indices is None else zero_clipped_indices
    rows = v1.gather(params, clipped)
    wanted = v1.greater_equal(ids, 0)
    while wanted.shape.ndims < rows.shape.ndims:
        wanted = v1.expand_dims(wanted, -1)
    wanted &= v1.ones_like(rows, tf.bool)
    return v1.where(wanted, rows, v1.zeros_like(rows)), clipped, wanted


@replaces_gradient("UnsortedSegmentSum", before=changes.SEGMENTS_DROP_NEGATIVES)
def unsorted_segment_sum(op: Any, upstream: Any) -> Tuple[Any, None, None]:
    return v1.gather(upstream, op.inputs[1]), None, None


@replaces_gradient("SparseSegmentSum")
@replaces_gradient("SparseSegmentSumWithNumSegments")
def sparse_segment_sum(op: Any, upstream: Any) -> List[Any]:
    """Unlike today's single op, this has a gradient itself."""
    data, indices, segments = op.inputs[:3]
    gradient = v1.unsorted_segment_sum(v1.gather(upstream, segments), indices, v1.shape(data)[0])
    return [gradient] + [None] * (len(op.inputs) - 1)


def _gradient_array(op: Any, flow: Any) -> Any:
    array = tf.TensorArray(op.get_attr("T"), handle=op.inputs[0], flow=flow, colocate_with_first_write_call=False)
    return array.grad(source=internals.gradient_source(flow), flow=flow)


@replaces_gradient("TensorArrayWriteV3")
def tensor_array_write(op: Any, flow: Any) -> List[Any]:
    """Today this and the next two also wait for the op's own output, which in a loop has to be stacked."""
    return [None, None, _gradient_array(op, flow).read(op.inputs[1]), flow]


@replaces_gradient("TensorArrayScatterV3")
def tensor_array_scatter(op: Any, flow: Any) -> List[Any]:
    return [None, None, _gradient_array(op, flow).gather(op.inputs[1]), flow]


@replaces_gradient("TensorArraySplitV3")
def tensor_array_split(op: Any, flow: Any) -> List[Any]:
    return [None, _gradient_array(op, flow).concat(), None, flow]
