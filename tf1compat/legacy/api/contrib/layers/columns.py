"""The feature columns of `tf.contrib.layers`, made as the `tf.feature_column` ones that succeeded them."""

from typing import Any, Dict, Iterable, Optional, Sequence

from tf1compat import locations
from tf1compat._tf import tf, v1
from tf1compat._tf.v2.columns import RemainderColumn
from tf1compat.aliases import DType, Function, Initializer, Nested
from tf1compat.errors import KnownDifferenceWarning, UnsupportedError
from tf1compat.signatures import OldSignature, refuses

#: One of the objects that the functions of `tf.feature_column` return.
FeatureColumn = Any

_core = v1.feature_column
_EMBEDDING_OPTIONS = "ckpt_to_load_from tensor_name_in_ckpt max_norm trainable"


def _with_combiner(column: FeatureColumn, combiner: Optional[str]) -> FeatureColumn:
    """Note how a linear model combines the ids of one example. Later that became a setting of the model."""
    column.linear_combiner = combiner or "sum"
    return column


def real_valued_column(
    column_name: str,
    dimension: Optional[int] = 1,
    default_value: object = None,
    dtype: DType = tf.float32,
    normalizer: Optional[Function] = None,
) -> FeatureColumn:
    if dimension is None:
        raise UnsupportedError("real_valued_column(dimension=None) is not supported: give the feature's size")
    return _core.numeric_column(column_name, (int(dimension),), default_value, dtype, normalizer)


def bucketized_column(source_column: FeatureColumn, boundaries: Sequence[float]) -> FeatureColumn:
    return _core.bucketized_column(source_column, sorted(set(boundaries)))


@refuses(hash_keys="hash in the input_fn")
def sparse_column_with_hash_bucket(
    column_name: str, hash_bucket_size: int, combiner: str = "sum", dtype: DType = tf.string, hash_keys: object = None
) -> FeatureColumn:
    return _with_combiner(_core.categorical_column_with_hash_bucket(column_name, hash_bucket_size, dtype), combiner)


def sparse_column_with_integerized_feature(
    column_name: str, bucket_size: int, combiner: str = "sum", dtype: DType = tf.int64
) -> FeatureColumn:
    return _with_combiner(RemainderColumn(column_name, bucket_size, None), combiner)


def sparse_column_with_keys(
    column_name: str, keys: Sequence[object], default_value: int = -1, combiner: str = "sum", dtype: DType = tf.string
) -> FeatureColumn:
    column = _core.categorical_column_with_vocabulary_list(column_name, keys, dtype, default_value)
    return _with_combiner(column, combiner)


def sparse_column_with_vocabulary_file(
    column_name: str,
    vocabulary_file: str,
    num_oov_buckets: int = 0,
    vocab_size: Optional[int] = None,
    default_value: int = -1,
    combiner: str = "sum",
    dtype: DType = tf.string,
) -> FeatureColumn:
    default = None if num_oov_buckets else default_value
    column = _core.categorical_column_with_vocabulary_file(
        column_name, vocabulary_file, vocab_size, num_oov_buckets, default, dtype
    )
    return _with_combiner(column, combiner)


def weighted_sparse_column(
    sparse_id_column: FeatureColumn, weight_column_name: str, dtype: DType = tf.float32
) -> FeatureColumn:
    column = _core.weighted_categorical_column(sparse_id_column, weight_column_name, dtype)
    return _with_combiner(column, getattr(sparse_id_column, "linear_combiner", None))


@refuses(ckpt_to_load_from="use tf.train.warm_start")
def crossed_column(
    columns: Iterable[FeatureColumn],
    hash_bucket_size: int,
    combiner: str = "sum",
    ckpt_to_load_from: Optional[str] = None,
    tensor_name_in_ckpt: Optional[str] = None,
    hash_key: Optional[int] = None,
) -> FeatureColumn:
    if hash_key is None:
        message = "crossed_column without a hash_key puts examples in other buckets than old TensorFlow did"
        locations.warn(KnownDifferenceWarning(f"{message}. Training is as good, but old checkpoints do not fit."))
    # Raw strings were crossed as they are, and anything else by its id.
    by_name = sorted(columns, key=lambda column: column.name)
    keys = [column.key if getattr(column, "dtype", None) == tf.string else column for column in by_name]
    return _with_combiner(_core.crossed_column(keys, int(hash_bucket_size), hash_key), combiner)


def one_hot_column(sparse_id_column: FeatureColumn) -> FeatureColumn:
    return _core.indicator_column(sparse_id_column)


def embedding_column(sparse_id_column: FeatureColumn, *args: Any, **kwargs: Any) -> FeatureColumn:
    options = OldSignature(f"dimension combiner initializer {_EMBEDDING_OPTIONS}").keywords(args, kwargs)
    options["initializer"] = options.get("initializer") or _embedding_initializer(sparse_id_column)
    return _core.embedding_column(sparse_id_column, **options)


def shared_embedding_columns(sparse_id_columns: Sequence[FeatureColumn], *args: Any, **kwargs: Any) -> tuple:
    order = f"dimension combiner shared_embedding_name initializer {_EMBEDDING_OPTIONS}"
    options = OldSignature(order, {"shared_embedding_name": "shared_embedding_collection_name"}).keywords(args, kwargs)
    options["initializer"] = options.get("initializer") or _embedding_initializer(sparse_id_columns[0])
    return tuple(_core.shared_embedding_columns(sparse_id_columns, **options))


def _embedding_initializer(ids: FeatureColumn) -> Initializer:
    """Return an initializer that scales by the number of ids, where `tf.feature_column` scales by the dimension."""
    return v1.truncated_normal_initializer(stddev=ids.num_buckets**-0.5)


def create_feature_spec_for_parsing(feature_columns: Nested) -> Dict[str, object]:
    columns = feature_columns.values() if isinstance(feature_columns, dict) else feature_columns
    return _core.make_parse_example_spec(list(columns))
