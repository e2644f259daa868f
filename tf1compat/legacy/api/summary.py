"""The summaries of 0.x. Unlike those in `tf.summary`, they take the tag as given, whatever the name scope."""

from typing import Any, Iterable, Optional, Sequence

from tf1compat._tf import tf, v1
from tf1compat.aliases import Function, Name, Tensor, TensorLike
from tf1compat.legacy.ambiguity import provides_0x

Collections = Optional[Sequence[str]]


def _summary(op: Function, name: str, collections: Collections, **inputs: Any) -> Tensor:
    with v1.name_scope(name, values=list(inputs.values())) as scope:
        summary = op(**inputs, name=scope)
    v1.add_to_collections([v1.GraphKeys.SUMMARIES] if collections is None else collections, summary)
    return summary


@provides_0x("scalar_summary", "python.ops.logging_ops.scalar_summary")
def scalar_summary(tags: TensorLike, values: TensorLike, collections: Collections = None, name: Name = None) -> Tensor:
    return _summary(tf.raw_ops.ScalarSummary, name or "ScalarSummary", collections, tags=tags, values=values)


@provides_0x("histogram_summary", "python.ops.logging_ops.histogram_summary")
def histogram_summary(
    tag: TensorLike, values: TensorLike, collections: Collections = None, name: Name = None
) -> Tensor:
    return _summary(tf.raw_ops.HistogramSummary, name or "HistogramSummary", collections, tag=tag, values=values)


@provides_0x("image_summary", "python.ops.logging_ops.image_summary")
def image_summary(
    tag: TensorLike, tensor: TensorLike, max_images: int = 3, collections: Collections = None, name: Name = None
) -> Tensor:
    inputs = dict(tag=tag, tensor=tensor, max_images=max_images)
    return _summary(tf.raw_ops.ImageSummary, name or "ImageSummary", collections, **inputs)


@provides_0x("audio_summary", "python.ops.logging_ops.audio_summary")
def audio_summary(
    tag: TensorLike,
    tensor: TensorLike,
    sample_rate: TensorLike,
    max_outputs: int = 3,
    collections: Collections = None,
    name: Name = None,
) -> Tensor:
    inputs = dict(tag=tag, tensor=tensor, sample_rate=sample_rate, max_outputs=max_outputs)
    return _summary(tf.raw_ops.AudioSummaryV2, name or "AudioSummary", collections, **inputs)


@provides_0x("merge_summary", "python.ops.logging_ops.merge_summary")
def merge_summary(inputs: Iterable[Tensor], collections: Collections = None, name: Name = None) -> Tensor:
    return v1.summary.merge(inputs, collections, name or "MergeSummary")


@provides_0x("merge_all_summaries", "python.ops.logging_ops.merge_all_summaries")
def merge_all_summaries(key: str = v1.GraphKeys.SUMMARIES) -> Optional[Tensor]:
    summaries = v1.get_collection(key)
    return merge_summary(summaries) if summaries else None
