"""`tf.contrib.factorization`: k-means, as a graph and as an estimator."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved
from tf1compat.signatures import OldSignature

_OPS = "tensorflow.python.ops.clustering_ops"
_NAMES = {
    **moved("", _OPS, "COSINE_DISTANCE KMEANS_PLUS_PLUS_INIT RANDOM_INIT SQUARED_EUCLIDEAN_DISTANCE"),
    "KMeans": ".kmeans:KMeans",
    "KMeansClustering": "tf.estimator.experimental.KMeans",
}
_MODULES = {"python.ops.clustering_ops": [_OPS], "python.ops.kmeans": ["tf.contrib.factorization"]}
_WRAPPERS = {"KMeansClustering": OldSignature(renamed={"random_seed": "seed"}, defaults={"seed": 0})}
register(NameTable("contrib.factorization", _NAMES, _MODULES, _WRAPPERS))
