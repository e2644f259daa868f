"""Picking rows and elements: gathers, masks, repeats and embeddings."""

from typing import Any, Callable, List, Optional

import numpy as np

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat._tf.v2.internals import gen_array, gen_math
from tf1compat.legacy.seeds.op_counts import count_unbuilt, lose_count


@replaces(v1.gather, before=changes.GATHER_V2)
def gather(
    params: Any, indices: Any, validate_indices: Any = None, name: Any = None, axis: Any = None, batch_dims: int = 0
) -> Any:
    if batch_dims or tf.is_tensor(axis) or axis or internals.is_resource_variable(params):
        return NotImplemented
    return gen_array.gather(params, indices, name=name)


@wraps_calls(internals.ResourceVariable.sparse_read)
def read_rows(original: Callable, *args: Any, **kwargs: Any) -> tf.Tensor:
    rows = original(*args, **kwargs)
    return rows if tf.is_symbolic_tensor(rows) and rows.op.type == "Identity" else v1.identity(rows)


def _cast(value: Any, dtype: tf.DType) -> tf.Tensor:
    """Build a Cast, even if `value` has that dtype already."""
    return gen_math.cast(value, dtype)


def flat_positions(indices: tf.Tensor, table_shape: tf.Tensor, batch_dims: int) -> tf.Tensor:
    """Turn indices into each batch entry of a table into indices into the table with its batch axes flattened."""
    dtype = indices.dtype.base_dtype
    positions, stride, sizes = indices, v1.ones((), dtype), v1.cast(table_shape, dtype)
    for axis in reversed(range(batch_dims)):
        entries = sizes[axis]
        stride *= sizes[axis + 1]
        starts = v1.range(v1.zeros((), dtype), entries, v1.ones((), dtype)) * stride
        positions += v1.reshape(starts, v1.stack([entries if at == axis else 1 for at in range(indices.shape.ndims)]))
    return positions


@replaces(v1.batch_gather)
def batch_gather(params: Any, indices: Any, name: Optional[str] = None) -> tf.Tensor:
    """Gather from the flattened table. Today one op does it."""
    with v1.name_scope(name, "BatchGather", [params, indices]):
        indices, table = v1.convert_to_tensor(indices, name="indices"), v1.convert_to_tensor(params, name="params")
        if indices.shape.ndims is None:
            raise ValueError("batch_gather needs to know the rank of the indices")
        rank = indices.shape.ndims
        indices_shape, table_shape = v1.shape(indices), v1.shape(table)
        positions = v1.reshape(flat_positions(indices, _cast(table_shape, indices.dtype), rank - 1), [-1])
        row_shape = table_shape[rank:]
        rows = v1.reshape(table, v1.concat([[gen_math.prod(table_shape[:rank], [0])], row_shape], 0))
        picked = v1.reshape(v1.gather(rows, positions), v1.concat([indices_shape, row_shape], 0))
        batch = indices.shape[:-1].merge_with(table.shape[: rank - 1])
        picked.set_shape(batch.concatenate(indices.shape[-1:]).concatenate(table.shape[rank:]))
        return picked


@wraps_calls(internals.batch_gather_nd)
def batch_gather_nd(original: Callable, params: Any, indices: Any, batch_dims: int, **options: Any) -> tf.Tensor:
    """Today the size of each batch axis is cast once more."""
    count_unbuilt(-batch_dims)
    return original(params, indices, batch_dims, **options)


@replaces(v1.boolean_mask)
def boolean_mask(tensor: Any, mask: Any, name: Any = "boolean_mask", axis: Any = None) -> Any:
    """Today a tensor of known shape is flattened without computing on its shape."""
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
        rows = [gen_math.prod(v1.shape(tensor)[start:stop], [0])] if counted else [-1]
        leading = [v1.shape(tensor)[:start]] if changes.BOOLEAN_MASK_AXIS.happened or start else []
        flat = v1.reshape(tensor, v1.concat([*leading, rows, v1.shape(tensor)[stop:]], 0))
        flat.set_shape(tensor.shape[:start].concatenate([masked.num_elements()]).concatenate(tensor.shape[stop:]))
        return v1.gather(flat, v1.squeeze(v1.where(v1.reshape(mask, [-1])), [1]), axis=start)


@replaces(internals.repeat_with_axis)
def repeat(data: Any, repeats: Any, axis: int, name: Optional[str] = None) -> tf.Tensor:
    """Tile each entry as often as any is wanted, and mask the copies that are not."""
    if not (data.shape.ndims if tf.is_tensor(data) else np.ndim(data)):
        return NotImplemented
    with v1.name_scope(name, "Repeat", [data, repeats]):
        data, repeats = v1.convert_to_tensor(data, name="data"), _cast(repeats, tf.int32)
        shape, axis = v1.shape(data), axis % data.shape.ndims

        def copies(count: tf.Tensor) -> tf.Tensor:
            multiples = [count if at == axis + 1 else 1 for at in range(data.shape.ndims + 1)]
            return v1.tile(v1.expand_dims(data, axis + 1), multiples)

        def merged(tiled: tf.Tensor) -> tf.Tensor:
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
        repeated.set_shape([None if at == axis else size for at, size in enumerate(data.shape)])
        return repeated


@replaces(v1.nn.embedding_lookup, before=changes.EMBEDDING_IDENTITY)
def embedding_lookup(
    params: Any,
    ids: Any,
    partition_strategy: str = "mod",
    name: Any = None,
    validate_indices: bool = True,
    max_norm: Any = None,
) -> Any:
    tables = params if isinstance(params, (list, tuple)) else [params]
    if len(tables) != 1 or not tf.is_tensor(tables[0]) or max_norm is not None:
        lose_count("embedding_lookup with several tables or max_norm")
        return NotImplemented
    with v1.name_scope(name, "embedding_lookup", [*tables, ids]) as scope, v1.colocate_with(tables[0]):
        return v1.gather(tables[0], ids, name=scope)


_SEGMENT_REDUCTIONS = {"sum": v1.sparse_segment_sum, "mean": v1.sparse_segment_mean, "sqrtn": v1.sparse_segment_sqrt_n}


@replaces(internals.sparse_lookup)
def embedding_lookup_sparse(
    params: List[Any],
    segment_ids: tf.Tensor,
    sp_weights: Optional[tf.SparseTensor],
    ids: tf.Tensor,
    combiner: str,
    ignore_weights: bool,
    max_norm: Any,
    allow_fast_lookup: bool,
    partition_strategy: str,
    name: str,
) -> tf.Tensor:
    """Look up each distinct id once. Weights that sum to zero give NaN."""
    segments = v1.cast(segment_ids, tf.int32)
    positions = None
    if sp_weights is None or changes.WEIGHTED_IDS_UNIQUE.happened:
        ids, positions = v1.unique(ids)
    rows = v1.nn.embedding_lookup(params, ids, partition_strategy, max_norm=max_norm)
    if rows.dtype in (tf.float16, tf.bfloat16):
        rows = v1.cast(rows, tf.float32)
    if sp_weights is None:
        return _SEGMENT_REDUCTIONS[combiner](rows, positions, segments, name=name)
    flat_weights = v1.cast(sp_weights.values, rows.dtype)
    rows = rows if positions is None else v1.gather(rows, positions)
    ones = v1.fill(v1.expand_dims(v1.rank(rows) - 1, 0), 1)
    weights = v1.reshape(flat_weights, v1.concat([v1.shape(flat_weights), ones], 0))
    if rows.shape.ndims is not None:
        weights.set_shape(flat_weights.shape.concatenate([1] * (rows.shape.ndims - 1)))
    totals = v1.segment_sum(rows * weights, segments, name if combiner == "sum" else None)
    if combiner == "sum":
        return totals
    if combiner == "mean":
        return v1.div(totals, v1.segment_sum(weights, segments), name)
    return v1.div(totals, v1.sqrt(v1.segment_sum(v1.pow(weights, 2), segments)), name)
