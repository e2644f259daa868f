"""`tf.contrib.factorization`: k-means, Gaussian mixtures and matrix factorization."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved, submodules
from tf1compat.signatures import OldSignature

_CLUSTERING = "tensorflow.python.ops.clustering_ops"
_NAMES = {
    **moved("", _CLUSTERING, "COSINE_DISTANCE SQUARED_EUCLIDEAN_DISTANCE KMEANS_PLUS_PLUS_INIT RANDOM_INIT"),
    "KMeans": ".k_means:KMeans",
    "KMeansClustering": "tf.estimator.experimental.KMeans",
}
_MODULES = {
    "": [".gaussian_mixtures", ".least_squares"],
    "python.ops.clustering_ops": [_CLUSTERING],
    **submodules("python.ops", "factorization_ops gen_factorization_ops gmm_ops kmeans", "tf.contrib.factorization"),
}
_WRAPPERS = {"KMeansClustering": OldSignature(renamed={"random_seed": "seed"}, defaults={"seed": 0})}
register(NameTable("contrib.factorization", _NAMES, _MODULES, _WRAPPERS))
