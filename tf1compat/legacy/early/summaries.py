"""The summaries of 0.x. Unlike those in `tf.summary`, they take the tag as given, whatever the name scope."""

from typing import Any, Callable, Iterable, Optional, Sequence

from tf1compat._tf import tf, v1
from tf1compat.legacy.early.ambiguity import only_0x

__all__ = [
    "audio_summary",
    "histogram_summary",
    "image_summary",
    "merge_all_summaries",
    "merge_summary",
    "scalar_summary",
]

Collections = Optional[Sequence[str]]


def _summary(op: Callable[..., Any], name: str, collections: Collections, **inputs: Any) -> Any:
    with v1.name_scope(name, values=list(inputs.values())) as scope:
        summary = op(**inputs, name=scope)
    v1.add_to_collections([v1.GraphKeys.SUMMARIES] if collections is None else collections, summary)
    return summary


@only_0x
def scalar_summary(tags: Any, values: Any, collections: Collections = None, name: Optional[str] = None) -> Any:
    return _summary(tf.raw_ops.ScalarSummary, name or "ScalarSummary", collections, tags=tags, values=values)


@only_0x
def histogram_summary(tag: Any, values: Any, collections: Collections = None, name: Optional[str] = None) -> Any:
    return _summary(tf.raw_ops.HistogramSummary, name or "HistogramSummary", collections, tag=tag, values=values)


@only_0x
def image_summary(
    tag: Any, tensor: Any, max_images: int = 3, collections: Collections = None, name: Optional[str] = None
) -> Any:
    inputs = dict(tag=tag, tensor=tensor, max_images=max_images)
    return _summary(tf.raw_ops.ImageSummary, name or "ImageSummary", collections, **inputs)


@only_0x
def audio_summary(
    tag: Any,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Collections = None,
    name: Optional[str] = None,
) -> Any:
    inputs = dict(tag=tag, tensor=tensor, sample_rate=sample_rate, max_outputs=max_outputs)
    return _summary(tf.raw_ops.AudioSummaryV2, name or "AudioSummary", collections, **inputs)


@only_0x
def merge_summary(inputs: Iterable[Any], collections: Collections = None, name: Optional[str] = None) -> Any:
    return v1.summary.merge(inputs, collections, name or "MergeSummary")


@only_0x
def merge_all_summaries(key: str = v1.GraphKeys.SUMMARIES) -> Any:
    summaries = v1.get_collection(key)
    return merge_summary(summaries) if summaries else None
