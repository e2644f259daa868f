"""Gradients of slicing, gathering, reshaping, segment ops and TensorArrays."""

from typing import List, Optional, Tuple

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Grad, Operation, Tensor
from tf1compat.legacy.api.core.indexing import flat_positions
from tf1compat.legacy.seeds.op_counts import extra_ops, lose_count, unknown_op_count

_densify = internals.array_grad._IndexedSlicesToTensorNoWarning
_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


@swapping.replaces_gradient("StridedSlice")
def strided_slice(op: Operation, upstream: Tensor) -> Tuple[Tensor, None, None, None]:
    """Reuse the op's own bounds. Today the known ones are made constants again."""
    x, *bounds = op.inputs
    masks = {mask: op.get_attr(mask) for mask in _MASKS}
    shape = v1.shape(x, out_type=bounds[0].dtype)
    return internals.gen_array_ops.strided_slice_grad(shape, *bounds, upstream, **masks), None, None, None


@swapping.replaces_gradient("Reshape")
def reshape(op: Operation, upstream: Tensor) -> Tuple[Tensor, None]:
    """Always take the input's shape from the graph. Today one unknown size becomes a constant -1."""
    return v1.reshape(_densify(upstream), v1.shape(op.inputs[0])), None


@swapping.replaces_gradient("Gather")
@swapping.replaces_gradient("GatherV2")
def gather(op: Operation, upstream: Tensor) -> List[Grad]:
    """Cast the shape of the table to int32, and build the old transposes for a later axis."""
    table, indices, *axis = op.inputs
    with v1.colocate_with(table):
        size_type = tf.int64 if changes.GATHER_GRADIENT_CASTS.happened else tf.int32
        shape = v1.cast(v1.shape(table, out_type=size_type), tf.int32)
    count = v1.expand_dims(v1.size(indices), 0)
    if axis and tf.get_static_value(axis[0]) != 0:
        return [_gather_along_axis(op, _densify(upstream), shape), None, None]
    rows = v1.reshape(_densify(upstream), v1.concat([count, shape[1:]], 0))
    return [tf.IndexedSlices(rows, v1.reshape(indices, count), shape)] + [None] * (len(op.inputs) - 1)


def _gather_along_axis(op: Operation, upstream: Tensor, table_shape: Tensor) -> Tensor:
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


@swapping.replaces_gradient("ExtractImagePatches")
def image_patches(op: Operation, upstream: Tensor) -> Tensor:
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
    by_entry = v1.reshape(_densify(upstream), (batch, rows, columns, patch_height, patch_width, channels))
    by_entry = v1.reshape(v1.transpose(by_entry, (1, 2, 3, 4, 0, 5)), (-1, batch * channels))
    by_pixel = v1.reshape(v1.sparse_tensor_dense_matmul(origins, by_entry), (height, width, batch, channels))
    return v1.transpose(by_pixel, (2, 0, 1, 3))


@swapping.replaces_gradient("DynamicStitch")
def dynamic_stitch(op: Operation, upstream: Tensor) -> List[Grad]:
    """Pass the gradient also to an entry that a later one overwrote."""
    indices = op.inputs[: len(op.inputs) // 2]
    if isinstance(upstream, tf.IndexedSlices):
        upstream = v1.unsorted_segment_sum(upstream.values, upstream.indices, v1.shape(op.outputs[0])[0])
    return [None] * len(indices) + [v1.gather(upstream, positions) for positions in indices]


@swapping.replaces(internals.math_grad._GatherDropNegatives)
def gather_non_negative(
    params: Tensor, ids: Tensor, zero_clipped_indices: Optional[Tensor] = None, is_positive: Optional[Tensor] = None
) -> Tuple[Tensor, Tensor, Tensor]:
    """Gather rows, with zeros for negative ids. The mask gets its rank from ExpandDims, not from a computed shape."""
    if is_positive is not None or params.shape.ndims is None or ids.shape.ndims is None:
        return NotImplemented
    clipped = v1.maximum(ids, v1.zeros_like(ids)) if zero_clipped_indices is None else zero_clipped_indices
    rows = v1.gather(params, clipped)
    wanted = v1.greater_equal(ids, 0)
    while wanted.shape.ndims < rows.shape.ndims:
        wanted = v1.expand_dims(wanted, -1)
    wanted &= v1.ones_like(rows, tf.bool)
    return v1.where(wanted, rows, v1.zeros_like(rows)), clipped, wanted


@swapping.replaces_gradient("UnsortedSegmentSum", before=changes.SEGMENTS_DROP_NEGATIVES)
def unsorted_segment_sum(op: Operation, upstream: Tensor) -> Tuple[Tensor, None, None]:
    """Gather the gradient by segment id, without skipping negative ids."""
    return v1.gather(upstream, op.inputs[1]), None, None


@swapping.replaces_gradient("SparseSegmentSum")
@swapping.replaces_gradient("SparseSegmentSumWithNumSegments")
def sparse_segment_sum(op: Operation, upstream: Tensor) -> List[Grad]:
    """Gather and sum by index. Unlike today's single op, this has a gradient itself."""
    data, indices, segments = op.inputs[:3]
    gradient = v1.unsorted_segment_sum(v1.gather(upstream, segments), indices, v1.shape(data)[0])
    return [gradient] + [None] * (len(op.inputs) - 1)


def _gradient_array(op: Operation, flow: Tensor) -> tf.TensorArray:
    array = tf.TensorArray(op.get_attr("T"), handle=op.inputs[0], flow=flow, colocate_with_first_write_call=False)
    return array.grad(source=internals.tensor_array_grad._GetGradSource(flow), flow=flow)


@swapping.replaces_gradient("TensorArrayWriteV3")
def tensor_array_write(op: Operation, flow: Tensor) -> List[Grad]:
    """Read the gradient without waiting for the op's own output."""
    return [None, None, _gradient_array(op, flow).read(op.inputs[1]), flow]


@swapping.replaces_gradient("TensorArrayScatterV3")
def tensor_array_scatter(op: Operation, flow: Tensor) -> List[Grad]:
    """Gather the gradient without waiting for the op's own output."""
    return [None, None, _gradient_array(op, flow).gather(op.inputs[1]), flow]


@swapping.replaces_gradient("TensorArraySplitV3")
def tensor_array_split(op: Operation, flow: Tensor) -> List[Grad]:
    """Concatenate the gradient without waiting for the op's own output."""
    return [None, _gradient_array(op, flow).concat(), None, flow]


extra_ops("gradient of Concat", -2, before=changes.OP_COUNTS_1_0)
unknown_op_count("gradient of ConjugateTranspose", before=changes.OP_COUNTS_1_15)
unknown_op_count("gradient of SegmentMax", "gradient of SegmentMin", before=changes.OP_COUNTS_1_8)
unknown_op_count("gradient of UnsortedSegmentMax", before=changes.OP_COUNTS_1_8)
