"""The feature columns of `tf.feature_column`, and the dense input that they make."""

import types

import numpy as np
import tensorflow as tf

from tf1compat.port.support.data import index_table_from_tensor
from tf1compat.port.support.initializers import truncated_normal_initializer
from tf1compat.port.support.scopes import get_variable, layer_scope, once


def numeric_column(key, shape=(1,), default_value=None, dtype=tf.float32, normalizer_fn=None):
    def dense(features):
        values = normalizer_fn(features[key]) if normalizer_fn else features[key]
        return tf.reshape(tf.cast(values, tf.float32), [-1, int(np.prod(shape))])

    return types.SimpleNamespace(name=key, key=key, dense=dense)


def _rows_of(values):
    """Return a feature as ragged rows. An empty string or -1 stands for no value."""
    if isinstance(values, tf.SparseTensor):
        return tf.RaggedTensor.from_sparse(values)
    values = tf.reshape(values if values.dtype == tf.string else tf.cast(values, tf.int64), [tf.shape(values)[0], -1])
    return tf.ragged.boolean_mask(values, tf.not_equal(values, "" if values.dtype == tf.string else -1))


def _categorical_column(key, size, number):
    """Return a column whose `ids` are ragged rows of numbers. Its `all_ids` also have -1 for unknown values."""

    def all_ids(features):
        rows = _rows_of(features[key])
        return rows.with_values(tf.cast(number(rows.values), tf.int64))

    def ids(features):
        rows = all_ids(features)
        return tf.ragged.boolean_mask(rows, rows >= 0)

    return types.SimpleNamespace(name=key, key=key, size=size, ids=ids, all_ids=all_ids)


def categorical_column_with_identity(key, num_buckets):
    return _categorical_column(key, num_buckets, tf.identity)


def categorical_column_with_hash_bucket(key, hash_bucket_size, dtype=tf.string):
    def number(values):
        text = values if values.dtype == tf.string else tf.as_string(values)
        return tf.strings.to_hash_bucket_fast(text, hash_bucket_size)

    return _categorical_column(key, hash_bucket_size, number)


def categorical_column_with_vocabulary_list(key, vocabulary_list, dtype=None, default_value=-1, num_oov_buckets=0):
    def number(values):
        values = values if values.dtype == tf.string else tf.cast(values, tf.int64)
        table = once(
            lambda: index_table_from_tensor(tf.constant(vocabulary_list, values.dtype), num_oov_buckets, default_value)
        )
        return table.lookup(values)

    return _categorical_column(key, len(vocabulary_list) + num_oov_buckets, number)


def categorical_column_with_vocabulary_file(key, vocabulary_file, vocabulary_size=None, num_oov_buckets=0):
    with tf.io.gfile.GFile(vocabulary_file) as file:
        words = [line.rstrip("\n") for line in file][:vocabulary_size]
    return categorical_column_with_vocabulary_list(key, words, num_oov_buckets=num_oov_buckets)


def crossed_column(keys, hash_bucket_size):
    def ids(features):
        rows = [_rows_of(features[key]) if isinstance(key, str) else key.all_ids(features) for key in keys]
        crossed = tf.sparse.cross_hashed([part.to_sparse() for part in rows], hash_bucket_size)
        return tf.RaggedTensor.from_sparse(crossed)

    names = sorted(getattr(key, "name", key) for key in keys)
    return types.SimpleNamespace(name="_X_".join(names), size=hash_bucket_size, ids=ids, all_ids=ids)


def bucketized_column(source_column, boundaries):
    def ids(features):
        buckets = tf.math.count_nonzero(source_column.dense(features)[..., None] >= np.float32(boundaries), -1)
        return tf.RaggedTensor.from_tensor(buckets)

    def dense(features):
        marks = tf.one_hot(ids(features).to_tensor(), len(boundaries) + 1)
        return tf.reshape(marks, [-1, source_column.dense(features).shape[1] * (len(boundaries) + 1)])

    return types.SimpleNamespace(
        name=f"{source_column.name}_bucketized", size=len(boundaries) + 1, ids=ids, all_ids=ids, dense=dense
    )


def indicator_column(categorical_column):
    def dense(features):
        marks = tf.one_hot(categorical_column.ids(features).to_tensor(-1), categorical_column.size)
        return tf.reduce_sum(marks, 1)

    return types.SimpleNamespace(name=f"{categorical_column.name}_indicator", dense=dense)


def embedding_column(categorical_column, dimension, combiner="mean", initializer=None, trainable=True):
    def dense(features):
        start = initializer or truncated_normal_initializer(stddev=dimension**-0.5)
        weights = get_variable("embedding_weights", [categorical_column.size, dimension], None, start, None, trainable)
        ids = categorical_column.ids(features).to_sparse()
        return tf.ensure_shape(tf.nn.safe_embedding_lookup_sparse(weights, ids, combiner=combiner), [None, dimension])

    return types.SimpleNamespace(name=f"{categorical_column.name}_embedding", dense=dense)


def input_layer(features, feature_columns):
    """Return the dense values of the columns side by side, in the order of their names."""
    parts = []
    with layer_scope(None, "input_layer"):
        for column in sorted(feature_columns, key=lambda column: column.name):
            with layer_scope(column.name):
                parts.append(column.dense(features))
    return tf.concat(parts, 1)


def linear_model(features, feature_columns, units=1):
    """Return the weighted sum of the columns, whose weights start at zero."""
    parts = []
    with layer_scope(None, "linear_model"):
        for column in sorted(feature_columns, key=lambda column: column.name):
            with layer_scope(column.name):
                values = column.dense(features) if hasattr(column, "dense") else None
                size = column.size if values is None else values.shape[1]
                weights = get_variable("weights", [size, units], None, tf.zeros)
                if values is None:
                    ids = column.ids(features)
                    parts.append(
                        tf.math.unsorted_segment_sum(tf.gather(weights, ids.values), ids.value_rowids(), ids.nrows())
                    )
                else:
                    parts.append(tf.matmul(values, weights))
        return tf.add_n(parts) + get_variable("bias_weights", [units], None, tf.zeros)
