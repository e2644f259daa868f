"""Making sparse tensors of ids."""

from typing import Optional, Sequence

from tf1compat.aliases import DType, Name, Tensor, TensorLike
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import other_op_count


@other_op_count
def dense_to_sparse_tensor(dense_tensor: TensorLike, ignore_value: Optional[TensorLike] = None) -> Tensor:
    dense = tf1.convert_to_tensor(dense_tensor)
    places = tf1.where(_is_kept(dense, ignore_value))
    return tf1.SparseTensor(places, tf1.gather_nd(dense, places), tf1.shape(dense, out_type=tf1.int64))


@other_op_count
def indicators_to_sparse_ids(
    indicators: TensorLike, ignore_value: Optional[TensorLike] = None, dtype: DType = tf1.int64
) -> Tensor:
    """Return, for each row, the positions at which it is set."""
    is_set = _is_kept(tf1.convert_to_tensor(indicators), ignore_value)
    places, counts = tf1.where(is_set), tf1.cumsum(tf1.cast(is_set, tf1.int64), axis=-1)
    indices = tf1.concat([places[:, :-1], tf1.gather_nd(counts, places)[:, None] - 1], axis=1)
    shape = tf1.concat([tf1.shape(is_set, out_type=tf1.int64)[:-1], [tf1.reduce_max(counts)]], axis=0)
    return tf1.SparseTensor(indices, tf1.cast(places[:, -1], dtype), shape)


@other_op_count
def sparse_row_envelope(sparse_input: Tensor, row_axis: int = 0, col_axis: int = 1, name: Name = None) -> Tensor:
    """Return the length of each row up to its last element."""
    indices, rows = sparse_input.indices, tf1.cast(sparse_input.dense_shape[row_axis], tf1.int32)
    return tf1.maximum(tf1.unsorted_segment_max(indices[:, col_axis] + 1, indices[:, row_axis], rows), 0, name)


def _is_kept(dense: Tensor, ignored: Optional[TensorLike]) -> Tensor:
    default = "" if dense.dtype == tf1.string else dense.dtype.as_numpy_dtype()
    return tf1.not_equal(dense, tf1.cast(default if ignored is None else ignored, dense.dtype))


@other_op_count
def sparse_feature_cross(
    inputs: Sequence[Tensor],
    hashed_output: bool = False,
    num_buckets: int = 0,
    name: Name = None,
    hash_key: Optional[int] = None,
) -> Tensor:
    if not hashed_output:
        return tf1.sparse.cross(inputs, name)
    if not hash_key:
        raise UnsupportedError(
            "sparse_feature_cross cannot hash without a hash_key; pass SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY"
        )
    return tf1.sparse.cross_hashed(inputs, num_buckets, hash_key, name)
