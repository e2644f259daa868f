"""The number of ops in a `tf.data` pipeline.

Before 1.14 a dataset made only its constants at once. Its own op was built for each iterator that read it, and for a
one-shot iterator inside a function, where it moved no seeds.
"""

import functools
from typing import Any, Callable

from tf1compat import changes
from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import before_call, wraps_calls
from tf1compat._tf.v2 import internals
from tf1compat.legacy.seeds.op_counts import count_unbuilt, is_first_in_graph, lose_count

#: The datasets that had, from 1.8 on, the constants that they have today.
_COUNTED = {
    *("Generator", "Range", "Tensor", "TensorSlice", "TextLine", "TFRecord", "Concatenate", "Zip"),
    *("Filter", "FlatMap", "Map", "MapAndBatch", "ParallelMap", "Batch", "PaddedBatch"),
    *("Cache", "Prefetch", "Repeat", "Shuffle", "ShuffleAndRepeat", "Skip", "Take"),
}


@wraps_calls(internals.Dataset.__init__, before=changes.DATASETS_BUILD_AT_ONCE)
def make_dataset(original: Callable, dataset: Any, variant_tensor: tf.Tensor) -> None:
    if tf.is_symbolic_tensor(variant_tensor):
        kind = variant_tensor.op.type.partition("Dataset")[0]
        if not changes.DATASET_CONSTANTS_AS_TODAY.happened:
            lose_count("tf.data")
        elif kind not in _COUNTED:
            lose_count(f"tf.data's {kind} dataset")
        # Several Python objects may stand for one op.
        lacked_constant = kind in ("Batch", "PaddedBatch") and not changes.BATCH_DROPS_REMAINDER.happened
        if is_first_in_graph(variant_tensor.op):
            count_unbuilt(-2 if lacked_constant else -1)
    original(dataset, variant_tensor)


def _length(op: tf.Operation) -> int:
    """Count the dataset `op` and those that it reads from."""
    return 1 + sum(_length(tensor.op) for tensor in op.inputs if tensor.dtype == tf.variant)


def _count_pipeline(dataset: Any) -> None:
    if not changes.DATASETS_BUILD_AT_ONCE.happened and not tf.executing_eagerly():
        count_unbuilt(_length(tf.data.experimental.to_variant(dataset).op))


def count_initializable_iterator(dataset: Any) -> None:
    _count_pipeline(dataset)
    if changes.SHUFFLE_FUSED.happened:
        # These ops optimized and tuned the dataset.
        count_unbuilt(3)


@wraps_calls(v1.data.Iterator.make_initializer)
def make_initializer(original: Callable, iterator: v1.data.Iterator, dataset: Any, name: Any = None) -> tf.Operation:
    _count_pipeline(dataset)
    return original(iterator, dataset, name)


@wraps_calls(internals.Dataset.enumerate)
def enumerate_elements(original: Callable, dataset: Any, *args: Any, **kwargs: Any) -> Any:
    """Today the result lacks the methods that make iterators."""
    # Today the counter passes through a RewriteDataset, which has a constant.
    count_unbuilt(-2)
    numbered = original(dataset, *args, **kwargs)
    return internals.OldStyleDataset(numbered) if isinstance(dataset, v1.data.Dataset) else numbered


# These ops have another number of constant inputs today.
before_call(internals.gen_datasets.parallel_interleave_dataset_v4, functools.partial(count_unbuilt, -2))
before_call(
    internals.gen_experimental_datasets.legacy_parallel_interleave_dataset_v2, functools.partial(count_unbuilt, 1)
)
before_call(internals.gen_experimental_datasets.csv_dataset_v2, functools.partial(count_unbuilt, -1))
