"""Gradients of slicing, gathering and reshaping."""

from typing import Any, List, Tuple

from tf1compat._tf import tf, v1
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array
from tf1compat._tf.v2.rerouting import gradient_of, replaces
from tf1compat.legacy.compositions import changes
from tf1compat.legacy.compositions.seeds import lose_count

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


@gradient_of("StridedSlice")
def strided_slice(op: Any, upstream: Any) -> Tuple[Any, ...]:
    x, *bounds = op.inputs
    masks = {mask: op.get_attr(mask) for mask in _MASKS}
    return (
        gen_array.strided_slice_grad(v1.shape(x, out_type=bounds[0].dtype), *bounds, upstream, **masks),
        None,
        None,
        None,
    )


@gradient_of("Reshape")
def reshape(op: Any, upstream: Any) -> Tuple[Any, None]:
    return v1.reshape(internals.densify(upstream), v1.shape(op.inputs[0])), None


@gradient_of("Gather")
@gradient_of("GatherV2")
def gather(op: Any, upstream: Any) -> Any:
    table, indices, *axis = op.inputs
    if axis and tf.get_static_value(axis[0]) != 0:
        lose_count("the gradient of gather along a later axis")
        return NotImplemented
    with v1.colocate_with(table):
        shape = v1.cast(
            v1.shape(table, out_type=tf.int64 if changes.GATHER_GRADIENT_CASTS.happened else tf.int32), tf.int32
        )
    count = v1.expand_dims(v1.size(indices), 0)
    rows = v1.reshape(internals.densify(upstream), v1.concat([count, shape[1:]], 0))
    return [tf.IndexedSlices(rows, v1.reshape(indices, count), shape)] + [None] * (len(op.inputs) - 1)


@gradient_of("DynamicStitch")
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


@gradient_of("UnsortedSegmentSum", before=changes.SEGMENTS_DROP_NEGATIVES)
def unsorted_segment_sum(op: Any, upstream: Any) -> Tuple[Any, None, None]:
    return v1.gather(upstream, op.inputs[1]), None, None


@gradient_of("SparseSegmentSum")
@gradient_of("SparseSegmentSumWithNumSegments")
def sparse_segment_sum(op: Any, upstream: Any) -> List[Any]:
    """Unlike today's single op, this has a gradient itself."""
    data, indices, segments = op.inputs[:3]
    gradient = v1.unsorted_segment_sum(v1.gather(upstream, segments), indices, v1.shape(data)[0])
    return [gradient] + [None] * (len(op.inputs) - 1)


def _gradient_array(op: Any, flow: Any) -> Any:
    array = tf.TensorArray(op.get_attr("T"), handle=op.inputs[0], flow=flow, colocate_with_first_write_call=False)
    return array.grad(source=internals.gradient_source(flow), flow=flow)


@gradient_of("TensorArrayWriteV3")
def tensor_array_write(op: Any, flow: Any) -> List[Any]:
    """Today this and the next two also wait for the op's own output, which in a loop has to be stacked."""
    return [None, None, _gradient_array(op, flow).read(op.inputs[1]), flow]


@gradient_of("TensorArrayScatterV3")
def tensor_array_scatter(op: Any, flow: Any) -> List[Any]:
    return [None, None, _gradient_array(op, flow).gather(op.inputs[1]), flow]


@gradient_of("TensorArraySplitV3")
def tensor_array_split(op: Any, flow: Any) -> List[Any]:
    return [None, _gradient_array(op, flow).concat(), None, flow]
