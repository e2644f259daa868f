"""The statistics of a pipeline. TensorFlow still has their kernels."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Callable, Iterable, Optional

from tf1compat._tf import internals, swapping, tf, v1
from tf1compat.aliases import Function, Tensor, TensorLike

_ops = internals.gen_experimental_dataset_ops
_SETTINGS = "_tf1compat_statistics"

__all__ = ["StatsAggregator", "StatsOptions", "bytes_produced_stats", "latency_stats"]


class StatsAggregator:
    """Collects the statistics of the pipelines whose options name it."""

    def __init__(self) -> None:
        self._resource = _ops.stats_aggregator_handle()

    def get_summary(self) -> Tensor:
        return _ops.stats_aggregator_summary(self._resource)


@dataclass
class StatsOptions:
    aggregator: Optional[StatsAggregator] = None
    prefix: str = ""
    counter_prefix: str = ""
    #: Today's runtime cannot insert these measurements, so only the stages that `latency_stats` marks are timed.
    latency_all_edges: Optional[bool] = None


def latency_stats(tag: TensorLike) -> Callable[[tf.data.Dataset], tf.data.Dataset]:
    return partial(_through, _ops.latency_stats_dataset, [tag])


def bytes_produced_stats(tag: TensorLike) -> Callable[[tf.data.Dataset], tf.data.Dataset]:
    return partial(_through, _ops.bytes_produced_stats_dataset, [tag])


@swapping.wraps_calls(internals.dataset_ops.DatasetV2.with_options)
def with_options(
    original: Function, dataset: tf.data.Dataset, options: tf.data.Options, *args: Any, **kwargs: Any
) -> tf.data.Dataset:
    """Keep the settings for statistics with the dataset. The op that holds its options has no place for them."""
    result = original(dataset, options, *args, **kwargs)
    if options.experimental_stats.aggregator:
        setattr(result, _SETTINGS, options.experimental_stats)
    return result


def with_aggregator(dataset: tf.data.Dataset, stages: Iterable[tf.data.Dataset]) -> tf.data.Dataset:
    """Return `dataset`, reporting to the aggregator that the options of one of its stages name."""
    settings = next(filter(None, (getattr(stage, _SETTINGS, None) for stage in stages)), None)
    if settings is None:
        return dataset
    inputs = [settings.aggregator._resource, settings.prefix, settings.counter_prefix]
    return _through(_ops.set_stats_aggregator_dataset, inputs, dataset)


def _through(op: Function, inputs: Iterable[TensorLike], dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Add a stage that passes the elements on as they are."""
    variant = op(tf.data.experimental.to_variant(dataset), *inputs, **dataset._flat_structure)
    stage = internals.dataset_ops.UnaryUnchangedStructureDataset(dataset, variant)
    return internals.dataset_ops.DatasetV1Adapter(stage) if isinstance(dataset, v1.data.Dataset) else stage
