"""The k-means of `tf.contrib.factorization`, as a graph and as an estimator."""

from typing import Any, Optional

from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt

_Graph: Any = tf1.python.ops.clustering_ops.KMeans
_Estimator: Any = tf1.estimator.experimental.KMeans


class KMeans(_Graph):
    def _create_variables(self, num_clusters: Any) -> Any:
        count_unbuilt(-1)  # Today the empty first centers pass through a placeholder.
        return super()._create_variables(num_clusters)


class KMeansClustering(_Estimator):
    """Its seed was called `random_seed`, and was 0 unless given."""

    def __init__(
        self,
        num_clusters: int,
        model_dir: Optional[str] = None,
        initial_clusters: Any = _Estimator.RANDOM_INIT,
        distance_metric: str = _Estimator.SQUARED_EUCLIDEAN_DISTANCE,
        random_seed: int = 0,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_clusters, model_dir, initial_clusters, distance_metric, random_seed, *args, **kwargs)
