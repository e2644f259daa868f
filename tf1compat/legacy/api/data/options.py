"""What `tf.data.Options` and `Optional` have lost, and the thread pools that came before the options."""

from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple, Optional

from tf1compat._tf import IS_TF1, tf
from tf1compat.legacy.api.data import statistics
from tf1compat.patching import restore_member

#: These only tuned the speed, so they are kept and have no effect.
_TUNING = """autotune autotune_algorithm autotune_buffers autotune_cpu_budget filter_with_random_uniform_fusion
    hoist_random_uniform"""


@dataclass
class MapVectorizationOptions:
    """Settings that only tuned the speed, and have no effect."""

    enabled: Optional[bool] = None
    use_choose_fastest: Optional[bool] = None


class PrivateThreadPool(NamedTuple):
    num_threads: int
    display_name: Optional[str] = None
    max_intra_op_parallelism: Optional[int] = 1


def override_threadpool(dataset: tf.data.Dataset, thread_pool: PrivateThreadPool) -> tf.data.Dataset:
    options = tf.data.Options()
    options.threading.private_threadpool_size = thread_pool.num_threads
    options.threading.max_intra_op_parallelism = max(thread_pool.max_intra_op_parallelism or 0, 0)
    return dataset.with_options(options)


def _group(name: str, kind: type) -> property:
    """Return a property whose value is a `kind`, which is made when it is first read."""
    return property(
        lambda options: vars(options).setdefault(name, kind()),
        lambda options, value: vars(options).update({name: value}),
    )


def _shards(options: "tf.data.experimental.DistributeOptions") -> bool:
    return options.auto_shard_policy != tf.data.experimental.AutoShardPolicy.OFF


def _set_sharding(options: "tf.data.experimental.DistributeOptions", shards: bool) -> None:
    options.auto_shard_policy = tf.data.experimental.AutoShardPolicy["AUTO" if shards else "OFF"]


if not IS_TF1:
    _optimization, _optional = tf.data.experimental.OptimizationOptions, tf.data.experimental.Optional
    for _name in _TUNING.split():
        restore_member(_optimization, _name, None)
    restore_member(_optimization, "map_vectorization", _group("map_vectorization", MapVectorizationOptions))
    restore_member(tf.data.experimental.DistributeOptions, "auto_shard", property(_shards, _set_sharding))
    restore_member(tf.data.Options, "experimental_stateful_whitelist", None)
    restore_member(tf.data.Options, "experimental_stats", _group("experimental_stats", statistics.StatsOptions))
    restore_member(_optional, "none_from_structure", staticmethod(_optional.empty))
    restore_member(_optional, "value_structure", property(attrgetter("element_spec")))
