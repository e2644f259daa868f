"""`tf.data`. The hook that saves iterators is loaded on first use."""

from tf1compat.legacy.api.data import cardinality, counts, iterators, options  # noqa: F401
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, moved

_OPS = "tensorflow.python.data.ops"
_STATISTICS = "StatsAggregator StatsOptions bytes_produced_stats latency_stats"
#: The module of each class of `dataset_ops` that has become private.
_CLASSES = {
    "batch": "Batch",
    "concatenate": "Concatenate",
    "filter": "Filter",
    "flat_map": "FlatMap",
    "from_tensor_slices": "TensorSlice",
    "from_tensors": "Tensor",
    "interleave": "Interleave ParallelInterleave",
    "map": "Map ParallelMap",
    "padded_batch": "PaddedBatch",
    "prefetch": "Prefetch",
    "range": "Range",
    "repeat": "Repeat",
    "shard": "Shard",
    "shuffle": "Shuffle",
    "skip": "Skip",
    "take": "Take",
    "window": "Window",
    "zip": "Zip",
}

register(
    NameTable(names={"contrib.data.python.ops.threadpool": "tf.python.data.experimental.ops.threadpool"}),
    NameTable(
        under="data.experimental",
        names={
            "CheckpointInputPipelineHook": ".checkpoints:CheckpointInputPipelineHook",
            "MapVectorizationOptions": ".options:MapVectorizationOptions",
            **moved("", ".statistics", _STATISTICS),
        },
    ),
    NameTable(
        under="python.data",
        names={
            **{
                f"ops.dataset_ops.{kind}Dataset": f"{_OPS}.{module}_op:_{kind}Dataset"
                for module, kinds in _CLASSES.items()
                for kind in kinds.split()
            },
            "ops.dataset_ops.CacheDataset": f"{_OPS}.cache_op:CacheDataset",
            **moved("experimental.ops.iterator_ops", "tf.data.experimental", "CheckpointInputPipelineHook"),
            **moved("experimental.ops.threadpool", ".options", "PrivateThreadPool override_threadpool"),
            "experimental.ops.snapshot.snapshot": "tensorflow.python.data.experimental.ops.snapshot:legacy_snapshot",
        },
        modules={f"experimental.ops.stats_{part}": [".statistics"] for part in ("aggregator", "ops", "options")},
    ),
)
