"""`tf.contrib.cluster_resolver`, which lives on in `tf.distribute`."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_RESOLVERS = "tf.distribute.cluster_resolver"

register(
    NameTable(
        under="contrib.cluster_resolver",
        modules={
            "": [_RESOLVERS],
            "python.training": ["tf.contrib.cluster_resolver"],
            "python.training.tpu_cluster_resolver": ["tf.contrib.cluster_resolver"],
        },
        names=moved("", _RESOLVERS, "GceClusterResolver=GCEClusterResolver UnionClusterResolver=UnionResolver"),
    )
)
