"""`tf.nn.embedding_lookup` and `tf.nn.embedding_lookup_sparse`."""

from typing import List, Optional

from tf1compat import changes
from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Name, Nested, Tensor, TensorLike
from tf1compat.legacy.seeds.op_counts import lose_count


@swapping.replaces(v1.nn.embedding_lookup, before=changes.EMBEDDING_IDENTITY)
def embedding_lookup(
    params: Nested,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: Name = None,
    validate_indices: bool = True,
    max_norm: Optional[TensorLike] = None,
) -> Tensor:
    """Gather from a single table, without the Identity that follows today."""
    tables = params if isinstance(params, (list, tuple)) else [params]
    if len(tables) != 1 or not tf.is_tensor(tables[0]) or max_norm is not None:
        lose_count("embedding_lookup with several tables or max_norm")
        return NotImplemented
    with v1.name_scope(name, "embedding_lookup", [*tables, ids]) as scope, v1.colocate_with(tables[0]):
        return v1.gather(tables[0], ids, name=scope)


_SEGMENT_REDUCTIONS = {"sum": v1.sparse_segment_sum, "mean": v1.sparse_segment_mean, "sqrtn": v1.sparse_segment_sqrt_n}


@swapping.replaces(internals.embedding_ops.embedding_lookup_sparse_impl)
def embedding_lookup_sparse(
    params: List[Tensor],
    segment_ids: Tensor,
    sp_weights: Optional[tf.SparseTensor],
    ids: Tensor,
    combiner: str,
    ignore_weights: bool,
    max_norm: Optional[TensorLike],
    allow_fast_lookup: bool,
    partition_strategy: str,
    name: str,
) -> Tensor:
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
