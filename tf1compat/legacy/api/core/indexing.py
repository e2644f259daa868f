"""Picking elements: `tensor[start:stop]`, `tf.gather` and its variants, `tf.boolean_mask` and `tf.repeat`."""

from typing import Any, Callable, Optional, Tuple

import numpy as np

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Axes, Function, Name, Tensor, TensorLike, Variable
from tf1compat.legacy.seeds.op_counts import computes_extra_ops


@swapping.replaces(tf.Tensor.__getitem__)
def get_item(tensor: Tensor, slice_spec: object, var: Optional[Variable] = None) -> Tensor:
    """Leave the bounds that are numbers as they are. Today one bound that is a tensor makes tensors of them all."""
    items = slice_spec if isinstance(slice_spec, (list, tuple)) else [slice_spec]
    slices = [item for item in items if isinstance(item, slice)]
    tensor_bounds = [bound for item in slices for bound in (item.start, item.stop, item.step) if tf.is_tensor(bound)]
    if not tensor_bounds or any(bound.dtype != tf.int32 for bound in [*tensor_bounds, *filter(tf.is_tensor, items)]):
        return NotImplemented

    def mask(test: Callable[[object], bool]) -> int:
        return sum(1 << position for position, item in enumerate(items) if test(item))

    starts, stops, steps = zip(*map(_bounds, items))
    with v1.name_scope(None, "strided_slice", [tensor]) as scope:
        return v1.strided_slice(
            tensor,
            *(v1.stack(list(bounds)) for bounds in (starts, stops, steps)),
            begin_mask=mask(lambda item: isinstance(item, slice) and item.start is None),
            end_mask=mask(lambda item: isinstance(item, slice) and item.stop is None),
            ellipsis_mask=mask(lambda item: item is Ellipsis),
            new_axis_mask=mask(lambda item: item is None),
            shrink_axis_mask=mask(lambda item: not (isinstance(item, slice) or item is Ellipsis or item is None)),
            var=var,
            name=scope,
        )


def _bounds(item: TensorLike) -> Tuple[TensorLike, ...]:
    """Return the start, stop and step of one item of a subscript."""
    if item is Ellipsis or item is None:
        return 0, 0, 1
    if not isinstance(item, slice):
        return item, item + 1, 1
    with_defaults = (item.start, 0), (item.stop, 0), (item.step, 1)
    return tuple(default if bound is None else bound for bound, default in with_defaults)


@swapping.replaces(v1.gather, before=changes.GATHER_V2)
def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: Optional[bool] = None,
    name: Name = None,
    axis: Axes = None,
    batch_dims: int = 0,
) -> Tensor:
    """Build a Gather op for the first axis, not GatherV2."""
    if batch_dims or tf.is_tensor(axis) or axis or internals.resource_variable_ops.is_resource_variable(params):
        return NotImplemented
    return internals.gen_array_ops.gather(params, indices, name=name)


@swapping.wraps_calls(internals.resource_variable_ops.BaseResourceVariable.sparse_read)
def read_rows(original: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Pass the rows that are gathered from a resource variable through an Identity."""
    rows = original(*args, **kwargs)
    return rows if tf.is_symbolic_tensor(rows) and rows.op.type == "Identity" else v1.identity(rows)


def flat_positions(indices: Tensor, table_shape: Tensor, batch_dims: int) -> Tensor:
    """Turn indices into each batch entry of a table into indices into the table with its batch axes flattened."""
    dtype, rank = indices.dtype.base_dtype, indices.shape.ndims
    positions, stride, sizes = indices, v1.ones((), dtype), v1.cast(table_shape, dtype)
    for axis in reversed(range(batch_dims)):
        entries = sizes[axis]
        stride *= sizes[axis + 1]
        starts = v1.range(v1.zeros((), dtype), entries, v1.ones((), dtype)) * stride
        positions += v1.reshape(starts, v1.stack([entries if other == axis else 1 for other in range(rank)]))
    return positions


@swapping.replaces(v1.batch_gather)
def batch_gather(params: TensorLike, indices: TensorLike, name: Name = None) -> Tensor:
    """Gather from the flattened table. Today one op does it."""
    with v1.name_scope(name, "BatchGather", [params, indices]):
        indices, table = v1.convert_to_tensor(indices, name="indices"), v1.convert_to_tensor(params, name="params")
        if indices.shape.ndims is None:
            raise ValueError("batch_gather needs to know the rank of the indices")
        rank = indices.shape.ndims
        indices_shape, table_shape = v1.shape(indices), v1.shape(table)
        sizes = internals.gen_math_ops.cast(table_shape, indices.dtype)  # A Cast op, even to the same dtype.
        positions = v1.reshape(flat_positions(indices, sizes, rank - 1), [-1])
        row_shape = table_shape[rank:]
        rows = v1.reshape(table, v1.concat([[internals.gen_math_ops.prod(table_shape[:rank], [0])], row_shape], 0))
        picked = v1.reshape(v1.gather(rows, positions), v1.concat([indices_shape, row_shape], 0))
        batch = indices.shape[:-1].merge_with(table.shape[: rank - 1])
        picked.set_shape(batch.concatenate(indices.shape[-1:]).concatenate(table.shape[rank:]))
        return picked


@computes_extra_ops(internals.array_ops.batch_gather_nd)
def batch_gather_nd(params: TensorLike, indices: TensorLike, batch_dims: int, **options: Any) -> int:
    """Count one op fewer for each batch axis, whose size is cast once more today."""
    return -batch_dims


@swapping.replaces(v1.boolean_mask)
def boolean_mask(tensor: TensorLike, mask: TensorLike, name: str = "boolean_mask", axis: Axes = None) -> Tensor:
    """Flatten the tensor with a shape that is computed in the graph. Today a known shape is a constant."""
    if tf.is_tensor(axis):
        return NotImplemented
    with v1.name_scope(name, values=[tensor, mask]):
        tensor, mask = v1.convert_to_tensor(tensor, name="tensor"), v1.convert_to_tensor(mask, name="mask")
        if not mask.shape.ndims:
            raise ValueError("boolean_mask needs a mask whose rank is known and at least 1")
        start = axis or 0
        stop = start + mask.shape.ndims
        masked = tensor.shape[start:stop]
        masked.assert_is_compatible_with(mask.shape)
        counted = changes.BOOLEAN_MASK_COUNTS_ROWS.happened
        rows = [internals.gen_math_ops.prod(v1.shape(tensor)[start:stop], [0])] if counted else [-1]
        leading = [v1.shape(tensor)[:start]] if changes.BOOLEAN_MASK_AXIS.happened or start else []
        flat = v1.reshape(tensor, v1.concat([*leading, rows, v1.shape(tensor)[stop:]], 0))
        flat.set_shape(tensor.shape[:start].concatenate([masked.num_elements()]).concatenate(tensor.shape[stop:]))
        return v1.gather(flat, v1.squeeze(v1.where(v1.reshape(mask, [-1])), [1]), axis=start)


@swapping.replaces(internals.array_ops.repeat_with_axis)
def repeat(data: TensorLike, repeats: TensorLike, axis: int, name: Name = None) -> Tensor:
    """Tile each entry as often as any is wanted, and mask the copies that are not."""
    rank_is_open = tf.is_tensor(repeats) and repeats.shape.ndims is None
    if rank_is_open or not (data.shape.ndims if tf.is_tensor(data) else np.ndim(data)):
        return NotImplemented
    with v1.name_scope(name, "Repeat", [data, repeats]):
        data, repeats = v1.convert_to_tensor(data, name="data"), internals.gen_math_ops.cast(repeats, tf.int32)
        shape, axis = v1.shape(data), axis % data.shape.ndims

        def copies(count: Tensor) -> Tensor:
            multiples = [count if index == axis + 1 else 1 for index in range(data.shape.ndims + 1)]
            return v1.tile(v1.expand_dims(data, axis + 1), multiples)

        def merged(tiled: Tensor) -> Tensor:
            return v1.reshape(tiled, v1.concat([shape[:axis], [-1], shape[axis + 1 :]], 0))

        if repeats.shape.ndims == 0:
            return merged(copies(repeats))
        data.shape[axis : axis + 1].assert_is_compatible_with(repeats.shape)
        if axis:
            repeats = v1.broadcast_to(repeats, v1.concat([shape[: axis + 1 - v1.rank(repeats)], v1.shape(repeats)], 0))
            repeats.set_shape([None] * (axis + 1))
        most = v1.maximum(0, v1.reduce_max(repeats))
        wanted = v1.sequence_mask(repeats, most)
        repeated = v1.boolean_mask(copies(most), wanted)
        repeated = merged(repeated) if axis else repeated
        repeated.set_shape([None if index == axis else size for index, size in enumerate(data.shape)])
        return repeated
