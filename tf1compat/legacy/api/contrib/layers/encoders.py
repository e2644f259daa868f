"""The embedding layers of `tf.contrib.layers`, which tf-slim left out."""

from typing import Optional

from tf1compat.aliases import Function, Initializer, Nested, Reuse, Scope, Shape, Tensor, TensorLike, Variable
from tf1compat.errors import UsageError
from tf1compat.legacy.namespace import tf1


def embed_sequence(
    ids: TensorLike,
    vocab_size: Optional[int] = None,
    embed_dim: Optional[int] = None,
    unique: bool = False,
    initializer: Initializer = None,
    regularizer: Optional[Function] = None,
    trainable: bool = True,
    scope: Scope = None,
    reuse: Reuse = None,
) -> Tensor:
    shape = [vocab_size, embed_dim] if vocab_size and embed_dim else None
    if not (shape or reuse):
        raise UsageError("embed_sequence needs vocab_size and embed_dim, unless it reuses a variable")
    with tf1.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        table = _table(shape, initializer, regularizer, trainable)
        return (embedding_lookup_unique if unique else tf1.nn.embedding_lookup)(table, ids)


def bow_encoder(
    ids: TensorLike,
    vocab_size: int,
    embed_dim: int,
    sparse_lookup: bool = True,
    initializer: Initializer = None,
    regularizer: Optional[Function] = None,
    trainable: bool = True,
    scope: Scope = None,
    reuse: Reuse = None,
) -> Tensor:
    """Return the mean embedding of each row. A sparse lookup takes id 0 for padding."""
    with tf1.variable_scope(scope, "bow_encoder", [ids], reuse=reuse):
        table = _table([vocab_size, embed_dim], initializer, regularizer, trainable)
        if not sparse_lookup:
            return tf1.reduce_mean(tf1.nn.embedding_lookup(table, ids), axis=1)
        sparse_ids = ids if isinstance(ids, tf1.SparseTensor) else tf1.contrib.layers.dense_to_sparse(ids)
        return tf1.nn.safe_embedding_lookup_sparse([table], sparse_ids, default_id=0)


def embedding_lookup_unique(
    params: Nested, ids: TensorLike, partition_strategy: str = "mod", name: Optional[str] = None
) -> Tensor:
    """Look up embeddings, fetching each distinct row once."""
    with tf1.name_scope(name, "EmbeddingLookupUnique"):
        ids = tf1.convert_to_tensor(ids)
        shape = tf1.shape(ids)
        distinct, places = tf1.unique(tf1.reshape(ids, tf1.reduce_prod(shape, keepdims=True)))
        rows = tf1.nn.embedding_lookup(params, distinct, partition_strategy)
        vectors = tf1.reshape(tf1.gather(rows, places), tf1.concat([shape, tf1.shape(rows)[1:]], axis=0))
        vectors.set_shape(ids.shape.concatenate(rows.shape[1:]))
        return vectors


def _table(shape: Shape, initializer: Initializer, regularizer: Optional[Function], trainable: bool) -> Variable:
    return tf1.contrib.framework.model_variable(
        "embeddings", shape, initializer=initializer, regularizer=regularizer, trainable=trainable
    )
