"""The k-means graph of `tf.contrib.factorization`."""

from typing import Any, Sequence

from tf1compat.aliases import TensorLike, Variable
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt

_Graph: Any = tf1.python.ops.clustering_ops.KMeans


class KMeans(_Graph):
    def _create_variables(self, num_clusters: TensorLike) -> Sequence[Variable]:
        count_unbuilt(-1)  # Today the empty first centers pass through a placeholder.
        return super()._create_variables(num_clusters)
